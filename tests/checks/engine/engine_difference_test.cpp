#include <doctest/doctest.h>

#include <cmath>

#include "helpers/errors.hpp"
#include "helpers/findings.hpp"
#include "helpers/origins.hpp"

namespace riglint {
namespace {

using enum Remedy::Kind;

std::vector<Finding> differences_in(Engine engine, const RigBuilder& builder,
                                    std::string_view format = "gltf") {
  Rig rig = builder.build();
  rig.documents.front().origin = origin_like(format);
  return result_of("engine-difference", rig, {.engine = engine}).findings;
}

/// A body 1 high, with an arm inside it that points up. Its farthest corner is at (0.4, 0.3) in its own
/// space, which is 0.5 from its origin.
RigBuilder body_with_upright_arm(double static_width = 1, Inherit mode = Inherit::full) {
  RigBuilder rig;
  rig.bone("body").scale(static_width, 1).box(-0.5, 0, 0.5, 1);
  return rig.bone("arm", "body").at(0, 0.5).turn_deg(90).inherit(mode).box(0, 0, 0.4F, 0.3F);
}

RigBuilder widening_by(double width) {
  return body_with_upright_arm().clip("wide").key_scale("body", {{0, 1, 1}, {10, width, 1}, {20, 1, 1}});
}

TEST_CASE("Unreal's difference is the farthest move of a vertex, even with no shear") {
  // The file draws the arm's (x, y) at (-s y, x), and Unreal at (-y, s x). They are (s - 1) |(x, y)| apart.
  const Finding found = only(differences_in(Engine::unreal, widening_by(2)));
  CHECK(found.kind == "scale-composition");
  CHECK(found.cause == "body");
  CHECK(found.node == "arm");
  CHECK(found.worst_frame == 10);
  CHECK(found.frames == std::vector<FrameRange>{{1, 19}});
  CHECK(found.value == near(0.5));
  CHECK(found.displacement == found.value);
  CHECK(remedy_kinds(found) == std::vector{scale_the_mesh, import_as_fbx});
  CHECK(differences_in(Engine::unreal, widening_by(2), "fbx").empty());
  CHECK(differences_in(Engine::unity, widening_by(2)).empty());
}

TEST_CASE("a difference is a warning above 1% of the height, and an error above 2%") {
  CHECK(differences_in(Engine::unreal, widening_by(1.018)).empty());
  CHECK(only(differences_in(Engine::unreal, widening_by(1.022))).severity == Severity::warning);
  CHECK(only(differences_in(Engine::unreal, widening_by(1.042))).severity == Severity::error);
}

TEST_CASE("a static scale differs once, in the rest pose") {
  const Finding found = only(differences_in(
      Engine::unreal, body_with_upright_arm(2).clip("slide").key_position("body", {{0, 0, 0}, {9, 1, 0}})));
  CHECK_FALSE(found.clip_index.has_value());
  CHECK(found.cause == "body");
  CHECK(found.remedies.front().kind == apply_scale);
}

TEST_CASE("the cause of a difference is the scale that brings most of it") {
  RigBuilder rig;
  rig.bone("grows").bone("slight", "grows").bone("body", "slight").box(-0.5, 0, 0.5, 1);
  rig.bone("arm", "body").at(0, 0.5).turn_deg(90).box(0, 0, 0.4F, 0.3F).clip("wide");
  rig.key_scale("grows", {{0, 3, 3}}).key_scale("slight", {{0, 1.05, 1}});
  rig.key_scale("body", {{0, 1.5, 1}}).key_scale("arm", {{0, 1, 2}});
  CHECK(only(differences_in(Engine::unreal, rig)).cause == "body");
}

TEST_CASE("Unreal drops shear that is baked into a node") {
  // The y axis leans by 30 degrees, so the top of the box is cos 30 high, and 2 sin 15 from where it stands
  // upright.
  Rig rig = RigBuilder().bone("sign").box(0, 0, 1, 1).build();
  rig.nodes[0].baked_axes = skewed_axes({0, 30});
  const Finding found = only(result_of("engine-difference", rig, {.engine = Engine::unreal}).findings);
  CHECK(found.value == near(2 * std::sin(to_radians(15)) / std::cos(to_radians(30))));
  CHECK(remedy_kinds(found) == std::vector{apply_transform});
}

TEST_CASE("Unity lets an even scale past segment scale compensate") {
  // The arm grows by half about its origin, so its corner moves by half of 0.5.
  const RigBuilder rig =
      body_with_upright_arm(1, Inherit::skip_parent).clip("grow").key_scale("body", {{0, 1.5, 1.5}});
  for (const Engine engine : {Engine::unity, Engine::godot}) {
    const Finding found = only(differences_in(engine, rig, "fbx"));
    CHECK(found.kind == "inheritance");
    CHECK(found.cause == "body");
    CHECK(found.value == near(0.25));
    CHECK(found.remedies.back().kind == stop_compensating);
    CHECK(found.remedies.back().node == "arm");
  }
  CHECK(differences_in(Engine::unreal, rig, "fbx").empty());
}

TEST_CASE("a Humanoid loses a joint's stretch") {
  const RigBuilder rig =
      RigBuilder().bone("spine").box(0, 0, 1, 1).weighted().clip("reach").key_scale("spine", {{0, 1, 1.3}});
  const Finding found = only(differences_in(Engine::unity_humanoid, rig));
  CHECK(found.kind == "scale-dropped");
  CHECK(found.value == near(0.3));
  CHECK(remedy_kinds(found) == std::vector{import_as_generic, animate_without_scale});
  CHECK(differences_in(Engine::unity, rig).empty());
}

/// A post 1 high, whose idle has no scale track.
RigBuilder post_with_idle() {
  return RigBuilder()
      .bone("post")
      .box(-0.1F, 0, 0.1F, 1)
      .clip("idle")
      .key_position("post", {{0, 0, 0}, {9, 0, 0}});
}

TEST_CASE("Godot leaves the worst last scale in a clip that has no track for it") {
  RigBuilder rig = post_with_idle();
  rig.clip("dip").key_scale("post", {{0, 1, 1}, {9, 1, 0.9}});
  rig.clip("duck").key_scale("post", {{0, 1, 1}, {9, 1, 0.6}});
  const Finding found = only(differences_in(Engine::godot, rig));
  CHECK(found.kind == "left-over");
  CHECK(found.severity == Severity::warning);
  CHECK(found.clip == "idle");
  CHECK(testing::contains(found.message(), "duck ends at (1, 0.6)"));
  CHECK(found.value == near(0.4));
  CHECK(differences_in(Engine::unity, rig).empty());
}

TEST_CASE("nothing is left over by a clip that recovers, falls or vanishes") {
  CHECK(
      differences_in(Engine::godot, post_with_idle().clip("hop").key_scale("post", {{0, 1, 0.6}, {9, 1, 1}}))
          .empty());
  CHECK(differences_in(Engine::godot, post_with_idle().clip("poof").key_scale("post", {{0, 1, 1}, {9, 0, 0}}))
            .empty());
  for (const double first_deg : {0.0, 90.0}) {
    RigBuilder rig = post_with_idle().clip("die").key_turn_deg("post", {{0, first_deg}, {9, 90}});
    CHECK(differences_in(Engine::godot, rig.key_scale("post", {{0, 1, 1}, {9, 1, 0.6}})).empty());
  }
}

TEST_CASE("a clip that gets up leaves its scale in the idle") {
  RigBuilder rig = post_with_idle().clip("rise").key_turn_deg("post", {{0, 90}, {9, 0}});
  CHECK(only(differences_in(Engine::godot, rig.key_scale("post", {{0, 1, 1}, {9, 1, 0.8}}))).value ==
        near(0.2));
}

TEST_CASE("a difference that was not looked for is never passed") {
  Rig rig = widening_by(2).build();
  const auto status_in = [&](Engine engine) {
    return result_of("engine-difference", rig, {.engine = engine}).clips.at(0).checks.at(0).status;
  };
  CHECK(status_in(Engine::none) == Status::skipped);
  CHECK(result_of("default", rig).clips.at(0).checks.size() == 5);
  rig.documents.front().origin = spine_origin;
  CHECK(status_in(Engine::unreal) == Status::skipped);
  CHECK(result_of("default", rig, {.engine = Engine::unreal}).clips.at(0).checks.size() == 5);
  rig = RigBuilder().bone("bare").clip("grow").key_scale("bare", {{0, 2, 1}}).build();
  CHECK(status_in(Engine::unreal) == Status::skipped);
}

TEST_CASE(
    "a control's squash is a note where the engine keeps shear, and speaks of Unreal where none is known") {
  RigBuilder rig;
  rig.bone("control").bone("body", "control").box(-0.5, 0, 0.5, 1);
  rig.bone("arm", "body").at(0, 0.25).turn_deg(45).box(0, 0, 0.4F, 0.3F);
  rig.clip("land").key_scale("control", {{0, 2, 1}});
  CHECK(only(findings_of("shear", rig, {.engine = Engine::godot})).severity == Severity::note);
  const Finding in_unreal = only(findings_of("shear", rig, {.engine = Engine::unreal}));
  CHECK(in_unreal.severity == Severity::warning);
}

}  // namespace
}  // namespace riglint
