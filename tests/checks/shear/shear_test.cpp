#include <cmath>

#include "helpers/findings.hpp"
#include "helpers/origins.hpp"
#include "report/entries.hpp"

namespace riglint {
namespace {

// Under a scale of (2, 1), a child at 45° has axes along (2, 1) and (-2, 1). Each is √2.5 long, and they
// lean by asin(3/5) = 36.87°. The child's corner (1, 1) is drawn at (0, √2), and with square axes it would
// be at (0, √5).
const double corner_move = std::sqrt(5.0) - std::sqrt(2.0);

/// 10 high, with a square arm of this side.
RigBuilder body_with_arm(float side) {
  return RigBuilder{}
      .bone("body")
      .box(-1, 0, 1, 10)
      .bone("arm", "body")
      .at(0, 5)
      .turn_deg(45)
      .box(0, 0, side, side);
}

RigBuilder widened(RigBuilder builder, const std::string& bone) {
  return builder.clip("land").key_scale(bone, {{0, 1, 1}, {5, 2, 1}, {10, 1, 1}});
}

Finding shear_from(Program program, std::string_view format, const RigBuilder& builder) {
  Rig rig = builder.build();
  rig.documents.front().origin = origin_like(format, program);
  return only(result_of("shear", rig).findings);
}

TEST_CASE("shear finds a peak between two clean keys") {
  const Finding found = only(findings_of("shear", RigBuilder{}
                                                      .bone("arm")
                                                      .scale(2, 1)
                                                      .bone("hand", "arm")
                                                      .box(0, 0, 1, 1)
                                                      .clip("turn")
                                                      .key_turn_deg("hand", {{0, 0}, {10, 90}})));
  CHECK(found.worst_frame == 5);
  CHECK(found.value == doctest::Approx(36.8699));
}

TEST_CASE("one angle is an error, a warning or a note by how far it moves the picture") {
  for (const auto& [side, severity] :
       {std::pair{1.0F, Severity::error}, {0.2F, Severity::warning}, {0.1F, Severity::note}}) {
    const Finding found = only(findings_of("shear", widened(body_with_arm(side), "body")));
    CHECK(found.value == doctest::Approx(36.8699));
    CHECK(found.displacement.value_or(0) == near(corner_move * side / 10));
    CHECK(found.severity == severity);
  }
}

TEST_CASE("severity by limits gives the verdict of the angle alone") {
  CHECK(only(findings_of("shear", widened(body_with_arm(0.1F), "body"), {.severity_by = SeverityBy::limits}))
            .severity == Severity::error);
}

TEST_CASE("a worst angle that cannot be seen does not hide a lesser one that can") {
  // On frame 5 the arm is square and the finger at 45°. On frame 15 the arm is at 30°, which is 33.0°.
  const Finding found = only(findings_of("shear", RigBuilder{}
                                                      .bone("body")
                                                      .box(-1, 0, 1, 10)
                                                      .bone("arm", "body")
                                                      .at(0, 5)
                                                      .box(0, 0, 2, 2)
                                                      .bone("finger", "body")
                                                      .at(0, 5)
                                                      .box(0, 0, 0.05F, 0.05F)
                                                      .clip("wave")
                                                      .key_scale("body", {{0, 2, 1}, {20, 2, 1}})
                                                      .key_turn_deg("finger", {{0, 0}, {5, 45}, {10, 0}})
                                                      .key_turn_deg("arm", {{10, 0}, {15, 30}, {20, 0}})));
  CHECK(found.value == doctest::Approx(36.8699));
  CHECK(found.worst_frame == 15);
  CHECK(found.severity == Severity::error);
}

TEST_CASE("a squash keyed on a control is a warning, and static scale on it an error") {
  const auto under_root = [](double root_x) {
    return RigBuilder{}
        .bone("root")
        .scale(root_x, 1)
        .bone("body", "root")
        .box(-1, 0, 1, 10)
        .bone("arm", "body")
        .at(0, 5)
        .turn_deg(45)
        .box(0, 0, 1, 1);
  };
  CHECK(only(findings_of("shear", widened(under_root(1), "root"))).severity == Severity::warning);
  CHECK(only(findings_of("shear", under_root(2))).severity == Severity::error);
}

TEST_CASE("a still, childless mesh is its parent's own geometry") {
  const RigBuilder rig = RigBuilder{}
                             .bone("body")
                             .bone("shell", "body")
                             .box(-1, 0, 1, 10)
                             .bone("arm", "body")
                             .at(0, 5)
                             .turn_deg(45)
                             .bone("hand", "arm")
                             .box(0, 0, 1, 1);
  CHECK(only(findings_of("shear", widened(rig, "body"))).severity == Severity::error);
}

TEST_CASE("skew in a clip where the part pops in is a warning") {
  CHECK(only(findings_of("shear", body_with_arm(1).clip("burst").key_scale(
                                      "body", {{0, 0.05, 0.05}, {5, 2, 1}, {10, 1, 1}})))
            .severity == Severity::warning);
}

TEST_CASE("in Spine, skew within a weighted mesh is a warning, and on a rigid part an error") {
  CHECK(shear_from(Program::spine, "spine", widened(body_with_arm(2).weighted(), "body")).severity ==
        Severity::warning);
  CHECK(shear_from(Program::spine, "spine", widened(body_with_arm(2), "body")).severity == Severity::error);
}

TEST_CASE("a socket is judged by its angle") {
  const auto with_empty = [](const std::string& name) {
    return widened(RigBuilder{}.bone("body").box(-1, 0, 1, 10).bone(name, "body").turn_deg(45), "body");
  };
  CHECK(only(findings_of("shear", with_empty("socket_hand"))).severity == Severity::error);
  CHECK(only(findings_of("shear", with_empty("grip"))).quiet);
  CHECK(
      only(findings_of("shear", with_empty("grip"), {.sockets = std::vector<std::string>{"Gr*"}})).severity ==
      Severity::error);
}

TEST_CASE("skew on a shadow is a note") {
  const RigBuilder rig =
      RigBuilder{}.bone("body").box(-1, 0, 1, 10).bone("Shadow", "body").turn_deg(45).box(0, 0, 3, 3);
  CHECK(only(findings_of("shear", widened(rig, "body"))).severity == Severity::note);
}

TEST_CASE("a cause below another is one entry with it, and its own share is named") {
  // Both stretch along x, by 2 and by 1.5. A stretch of s leans the arm by asin((s² - 1) / (s² + 1)): 53.1°
  // for 3, 36.9° for 2, and 22.6° for 1.5.
  const std::vector<Finding> found = findings_of("shear", RigBuilder{}
                                                              .bone("hips")
                                                              .box(-1, 0, 1, 10)
                                                              .bone("chest", "hips")
                                                              .box(-1, 5, 1, 10)
                                                              .bone("arm", "chest")
                                                              .turn_deg(45)
                                                              .box(0, 0, 2, 2)
                                                              .clip("land")
                                                              .key_scale("hips", {{0, 1, 1}, {5, 2, 1}})
                                                              .key_scale("chest", {{0, 1, 1}, {5, 1.5, 1}}));
  const std::vector<ReportEntry> entries = entries_of(found);
  REQUIRE(entries.size() == 1);
  REQUIRE(entries[0].below.size() == 1);
  CHECK(entries[0].head[0]->message().find("by 53.1° at frame 5 (36.9° of that is its own") !=
        std::string::npos);
  CHECK(entries[0].below[0][0]->message().find("by 53.1° at frame 5 (22.6° of that is its own") !=
        std::string::npos);
}

TEST_CASE("a shear remedy hands over only what the cause has, and says what to rebake") {
  const auto first_remedy = [](const RigBuilder& builder) {
    return shear_from(Program::blender, "gltf", widened(builder, "body")).remedies.at(0);
  };
  const auto with_arm = [](RigBuilder body) {
    return body.bone("arm", "body").at(0, 5).turn_deg(45).box(0, 0, 1, 1).weighted();
  };
  const Remedy skinned = first_remedy(with_arm(RigBuilder{}.bone("body").box(-1, 0, 1, 10).weighted()));
  CHECK(skinned.kind == Remedy::Kind::scale_a_leaf);
  CHECK(skinned.rebake == std::vector<std::string>{"arm"});
  CHECK(first_remedy(with_arm(RigBuilder{}.bone("body").box(-1, 0, 1, 10))).kind ==
        Remedy::Kind::scale_the_mesh);
  const Remedy bare = first_remedy(with_arm(RigBuilder{}.bone("body")));
  CHECK(bare.kind == Remedy::Kind::bake_scale);
  CHECK(bare.rebake == std::vector<std::string>{"arm"});
}

TEST_CASE("a shear remedy has every joint below its cause rebaked, and not the children alone") {
  RigBuilder rig = RigBuilder{}.bone("body").box(-1, 0, 1, 10).weighted();
  rig.bone("arm", "body").at(1, 5).turn_deg(45).box(0, 0, 3, 1).weighted();
  rig.bone("hand", "arm").at(3, 0).box(0, 0, 1, 1).weighted();
  const Finding found = shear_from(Program::blender, "gltf", widened(rig, "body"));
  CHECK(found.remedies.at(0).rebake == std::vector<std::string>{"arm"});
  CHECK(found.fix.find("rebake the positions below body") != std::string::npos);
}

TEST_CASE("a remedy names every node that it edits") {
  RigBuilder rig = RigBuilder{}.bone("body").box(-1, 0, 1, 10);
  for (int i = 0; i < 8; ++i) {
    rig.bone("arm" + std::to_string(i), "body").at(0, i).turn_deg(45).box(0, 0, 3, 1);
  }
  const Finding found = shear_from(Program::text_editor, "native", widened(rig, "body"));
  for (int i = 0; i < 8; ++i) CHECK(found.fix.find("arm" + std::to_string(i)) != std::string::npos);
}

TEST_CASE("no remedy takes the scale off a node that vanishes by it") {
  RigBuilder rig = body_with_arm(3);
  rig.clip("vanish").key_scale("body", {{0, 1, 1}, {5, 1, 0.5}, {10, 0.01, 0.01}});
  const Finding found = shear_from(Program::blender, "gltf", rig);
  CHECK(remedy_kinds(found) == std::vector{Remedy::Kind::waive, Remedy::Kind::split_scale});
}

TEST_CASE("findings are ranked by how far they move the picture, and not by their angle") {
  RigBuilder rig = body_with_arm(0.3F);
  rig.bone("other").at(20, 0).box(-1, 0, 1, 10).bone("wing", "other").at(0, 5).turn_deg(45).box(0, 0, 3, 3);
  const std::vector<Finding> found =
      findings_of("shear", widened(rig, "body").key_scale("other", {{0, 1, 1}, {5, 1.5, 1}}));
  REQUIRE(found.size() == 2);
  CHECK(found[0].cause == "other");
  CHECK(found[0].value < found[1].value);
}

}  // namespace
}  // namespace riglint
