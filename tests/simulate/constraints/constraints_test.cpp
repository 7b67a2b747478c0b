#include <cmath>

#include "formats/spine/spine_text.hpp"

namespace riglint::testing {
namespace {

using doctest::Approx;

constexpr ScaleSource first_constraint{ScaleSource::Type::constraint, 0};

Vec3 tip(const Pose& pose, NodeId id, double length) { return pose.nodes[id].world * Vec3{length, 0, 0}; }

/// What the checks rely on.
bool is_consistent(const Pose& pose) {
  for (NodeId id = 0; id < pose.nodes.size(); ++id) {
    const NodePose& node = pose.nodes[id];
    const Mat3 error = scale_columns(node.unscaled, node.total_scale) - node.world.linear;
    if (!is_finite(node.world) || !is_finite(Affine{node.turn}) ||
        !(glm::length(column_lengths(error)) < 1e-9) ||
        node.total_scale != node.received_scale * pose.values.nodes[id].scale) {
      return false;
    }
  }
  return true;
}

/// Bones 1 and 2 are a limb of lengths 3 and 4.
Rig limb(const std::string& target, const std::string& ik, const std::string& upper = "",
         const std::string& version = "4.2") {
  const std::string constraint = R"([{"type": "ik", "name": "reach", "target": "goal", )" + ik + "}]";
  return spine_rig(R"("bones": [{"name": "root"}, {"name": "upper", "parent": "root", "length": 3)" + upper +
                       R"(},
      {"name": "lower", "parent": "upper", "x": 3, "length": 4}, {"name": "goal", "parent": "root", )" +
                       target + "}], " + (version == "4.3" ? "\"constraints\": " : "\"ik\": ") + constraint,
                   version);
}

const std::string pair = R"("bones": ["upper", "lower"])";

/// Bone 2 follows bone 1.
Rig follower(const std::string& constraints, const std::string& version = "4.2",
             const std::string& root = "") {
  return spine_rig(R"("bones": [{"name": "root")" + root + R"(},
      {"name": "lead", "parent": "root", "x": 10, "rotation": 90, "scaleX": 3},
      {"name": "follow", "parent": "root", "rotation": 30}, {"name": "child", "parent": "follow", "x": 1}], )" +
                       constraints,
                   version);
}

std::string copying(const std::string& fields) {
  return R"("transform": [{"name": "copy", "target": "lead", "bones": ["follow"])" + fields + "}]";
}

/// Bones 1 and 2, each 10 long, on a straight path from (0, 0) to (0, 90).
Rig on_path(const std::string& fields, const std::string& more = "") {
  return spine_rig(R"("bones": [{"name": "root"}, {"name": "a", "parent": "root", "length": 10},
                                {"name": "b", "parent": "a", "x": 10, "length": 10}],
      "slots": [{"name": "s", "bone": "root", "attachment": "p"}],
      "skins": [{"name": "default", "attachments": {"s": {"p": {"type": "path", "vertexCount": 6, "lengths": [90],
                 "vertices": [0, -30, 0, 0, 0, 30, 0, 60, 0, 90, 0, 120]}}}}],
      "path": [{"name": "rail", "target": "s", "bones": ["a", "b"], )" +
                   fields + "}]" + more);
}

}  // namespace

TEST_CASE("IK bends a pair to its target, either way") {
  // A 3-4-5 triangle: the joint is 9/5 along the hypotenuse, and 12/5 off it.
  const Pose pose = pose_at(limb(R"("x": 5)", pair));
  CHECK(is_near(pose.nodes[2].world.translation, 1.8, -2.4));
  CHECK(is_near(tip(pose, 2, 4), 5, 0));
  CHECK(is_near(pose_at(limb(R"("x": 5)", pair + R"(, "bendPositive": false)")).nodes[2].world.translation,
                1.8, 2.4));
}

TEST_CASE("IK reaches its target with an unevenly scaled or mirrored upper bone") {
  for (const char* scale :
       {R"(, "scaleX": 1.5)", R"(, "scaleY": 0.5)", R"(, "scaleY": -1)", R"(, "scaleX": -1)"}) {
    CHECK(is_near(tip(pose_at(limb(R"("x": 3, "y": 4)", pair, scale)), 2, 4), 3, 4));
  }
}

TEST_CASE("soft IK falls short near full reach") {
  // At 7 the target is 2 into a softness of 2, so the limb reaches 7 - 2 + 2 (1 - 1/4).
  CHECK(is_near(tip(pose_at(limb(R"("x": 7)", pair + R"(, "softness": 2)")), 2, 4), 6.5, 0));
}

TEST_CASE("stretchy IK is named as the source of its scale, and only turns when held") {
  const Rig rig = limb(R"("y": 14)", pair + R"(, "stretch": true)");
  CHECK(rig.constraints[0].can_scale);
  CHECK_FALSE(limb(R"("y": 14)", pair).constraints[0].can_scale);
  const Pose pose = pose_at(rig);
  CHECK(is_near(pose.values.nodes[1].scale, 2, 1));
  CHECK(pose.nodes[1].scaled_by == first_constraint);
  CHECK(is_near(tip(pose, 2, 4), 0, 14));
  const Pose held = pose_at(rig, 0, FrozenScales::only({first_constraint}));
  CHECK(held.nodes[1].scaled_by == ScaleSource{ScaleSource::Type::node, 1});
  CHECK(is_near(tip(held, 2, 4), 0, 7));
}

TEST_CASE("IK on one bone compresses, and keeps its width, its shape or its volume") {
  const auto scale = [](const std::string& fields, const std::string& version) {
    return pose_at(limb(R"("y": 2.4)", R"("bones": ["upper"], "compress": true)" + fields, "", version))
        .values.nodes[1]
        .scale;
  };
  CHECK(is_near(scale("", "4.2"), 0.8, 1));
  CHECK(is_near(scale(R"(, "mix": 0.5)", "4.2"), 0.9, 1));
  CHECK(is_near(scale(R"(, "uniform": true)", "4.2"), 0.8, 0.8));
  CHECK(is_near(scale(R"(, "scaleY": "volume")", "4.3"), 0.8, 1.25));
}

TEST_CASE("a transform constraint copies in world space, and carries descendants along") {
  const Rig rig = follower(copying(R"(, "y": 2)"));
  const Pose pose = pose_at(rig);
  CHECK(is_near(pose.nodes[2].world.translation, 8, 0));  // the leader's y axis is the world's -x
  CHECK(is_near(pose.nodes[3].world.translation, 8, 3));
  CHECK(is_near(pose.values.nodes[2].scale, 3, 1));
  CHECK(is_near(pose.nodes[2].turn[0], 0, 1));
  CHECK(pose.nodes[2].scaled_by == first_constraint);
  CHECK(is_consistent(pose));
  CHECK(is_near(pose_at(rig, 0, FrozenScales::everything()).nodes[3].world.translation, 8, 1));
}

TEST_CASE("a transform constraint can add, and can work on local values") {
  const Transform own =
      pose_at(follower(copying(R"(, "local": true, "relative": true, "mixRotate": 0.5, "mixScaleX": 0.5)")))
          .values.nodes[2];
  CHECK(own.euler_deg.z == 30 + 45);
  CHECK(is_near(own.scale, 2, 1));
  CHECK(is_near(own.translation, 10, 0));
}

TEST_CASE("a 4.3 transform constraint maps one property onto another, within limits") {
  const auto scale_y = [](const std::string& clamp) {
    return pose_at(
               follower(
                   R"("constraints": [{"type": "transform", "name": "map", "source": "lead", "bones": ["follow"],
        "localSource": true, "localTarget": true, "mixScaleY": 1, "clamp": )" +
                       clamp + R"(,
        "properties": {"x": {"offset": 2, "to": {"scaleY": {"offset": 1, "scale": 0.5, "max": 4}}}}}])",
                   "4.3"))
        .values.nodes[2]
        .scale.y;
  };
  CHECK(scale_y("false") == 1 + 0.5 * (10 - 2));
  CHECK(scale_y("true") == 4);
}

TEST_CASE("a mere turn under an uneven scale is not reported as scale or skew of the bone's own") {
  for (const char* version : {"4.0", "4.2"}) {
    const Pose pose = pose_at(
        follower(copying(R"(, "mixX": 0, "mixScaleX": 0, "mixShearY": 0)"), version, R"(, "scaleX": 2)"));
    CHECK(skew_deg(pose.nodes[2].world.linear) > 30);
    CHECK(pose.values.nodes[2].scale == Vec3{1.0});
    CHECK(pose.values.nodes[2].skew_deg == Vec2{0.0});
    CHECK(pose.nodes[2].scaled_by.type == ScaleSource::Type::node);
    CHECK(is_consistent(pose));
  }
}

TEST_CASE("skew that a constraint is told to add counts as asked for") {
  CHECK(pose_at(follower(copying(R"(, "shearY": 20)"))).values.nodes[2].skew_deg.y == Approx(20));
}

TEST_CASE("moving an ancestor keeps an earlier constraint's result in 4.0, and loses it in 3.8") {
  const std::string both =
      R"("transform": [{"name": "second", "order": 1, "target": "root", "bones": ["follow"]},
                                            {"name": "first", "target": "lead", "bones": ["child"]}])";
  CHECK(glm::length(pose_at(follower(both, "4.0")).nodes[3].world.linear[0]) == Approx(3));
  const Pose old = pose_at(follower(both, "3.8"));
  CHECK(glm::length(old.nodes[3].world.linear[0]) == Approx(1));
  CHECK(old.nodes[3].scaled_by.type == ScaleSource::Type::node);
}

TEST_CASE("a path constraint spaces its bones") {
  const auto second_y = [](const std::string& fields) {
    return pose_at(on_path(fields)).nodes[2].world.translation.y;
  };
  CHECK(second_y(R"("position": 0.5, "spacing": 2)") == Approx(45 + 10 + 2));
  CHECK(second_y(R"("positionMode": "fixed", "position": 5, "spacingMode": "fixed", "spacing": 2)") ==
        Approx(7));
  CHECK(second_y(R"("spacingMode": "proportional", "spacing": 1, "rotateMode": "chainScale")") == Approx(45));
  CHECK(second_y(R"("position": 1)") == Approx(100));                        // straight on past the end
  CHECK(second_y(R"("spacing": 20, "rotateMode": "chain")") == Approx(10));  // at the first bone's tip
}

TEST_CASE("chain scale is named as the source of its scale") {
  const Rig rig = on_path(R"("spacingMode": "percent", "spacing": 0.5, "rotateMode": "chainScale")");
  const Pose pose = pose_at(rig);
  CHECK(is_near(pose.values.nodes[1].scale, 4.5, 1));
  CHECK(pose.nodes[1].scaled_by == first_constraint);
  CHECK(is_near(tip(pose, 2, 10), 0, 90));
  // The second bone inherits all the stretch that it needs.
  CHECK(is_near(pose.values.nodes[2].scale, 1, 1));
  CHECK(is_consistent(pose));
  CHECK(is_near(tip(pose_at(rig, 0, FrozenScales::everything()), 2, 10), 0, 55));
}

TEST_CASE("deform keys move a path, overshoot included") {
  // The keys move the first knot to x = 4 and then 8. With both handles at 2, the middle of the curve is
  // 13/8.
  const Rig rig = on_path(R"("position": 0)",
                          R"(, "animations": {"bend": {"attachments": {"default": {"s": {"p": {"deform": [
      {"time": 1, "offset": 2, "vertices": [4], "curve": [1.25, 2, 1.75, 2]}, {"time": 2, "offset": 2, "vertices": [8]}, {"time": 3}]}}}}}})");
  const auto first_x = [&](double time_s) { return pose_at(rig, time_s).nodes[1].world.translation.x; };
  CHECK(first_x(0) == 0);
  CHECK(first_x(1) == Approx(4));
  CHECK(first_x(1.5) == Approx(4 + 4 * 13.0 / 8));
  CHECK(first_x(2.25) == Approx(6));
  CHECK(first_x(3) == Approx(0));
}

TEST_CASE("constraints stay finite as scales pass through zero") {
  for (const char* version : {"3.8", "4.1", "4.2"}) {
    const Rig rig =
        spine_rig(R"("bones": [{"name": "root"}, {"name": "a", "parent": "root", "rotation": 20, "length": 3},
        {"name": "b", "parent": "a", "x": 3}, {"name": "c", "parent": "b", "length": 1, "inherit": "noScale"}, {"name": "goal", "parent": "root"}],
        "slots": [{"name": "s", "bone": "root", "attachment": "p"}],
        "skins": [{"name": "default", "attachments": {"s": {"p": {"type": "path", "closed": true, "vertexCount": 3, "vertices": [0, 0, 0, 0, 0, 0]}}}}],
        "path": [{"name": "p", "target": "s", "bones": ["c"], "rotateMode": "chainScale"}],
        "transform": [{"name": "t", "order": 1, "target": "goal", "bones": ["b"]}],
        "ik": [{"name": "two", "order": 2, "target": "goal", "bones": ["a", "b"], "stretch": true, "softness": 1},
               {"name": "one", "order": 3, "target": "goal", "bones": ["c"], "compress": true}],
        "animations": {"flip": {"bones": {"root": {"scale": [{}, {"time": 1, "x": -1}]},
                                          "a": {"scale": [{"time": 1}, {"time": 2, "x": -1, "y": -1}]}}}})",
                  version);
    for (int quarter = 0; quarter <= 8; ++quarter) CHECK(is_consistent(pose_at(rig, quarter / 4.0)));
  }
}

}  // namespace riglint::testing
