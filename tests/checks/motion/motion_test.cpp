#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "helpers/findings.hpp"

namespace riglint {
namespace {

/// 2 high, with a head and two feet.
RigBuilder walker(const std::string& clip) {
  RigBuilder rig = RigBuilder{}.bone("root").bone("body", "root").box(-0.3F, 0.2F, 0.3F, 1.5F);
  rig.bone("head", "body").at(0, 1.5).box(-0.25F, 0, 0.25F, 0.5F);
  rig.bone("left", "root").at(0.3, 0).box(-0.2F, 0, 0.2F, 0.2F);
  rig.bone("right", "root").at(-0.3, 0).box(-0.2F, 0, 0.2F, 0.2F);
  return rig.clip(clip);
}

/// Each foot is down for 10 frames of 20, in which the left goes back by 0.6. The body sways.
RigBuilder stepping(RigBuilder rig, double right_stride = 0.6) {
  const double half = right_stride / 2;
  rig.key_turn_deg("body", {{0, 0}, {10, 2}, {20, 0}});
  rig.key_position("left", {{0, 0.3, 0}, {10, -0.3, 0}, {15, 0, 0.3}, {20, 0.3, 0}});
  return rig.key_position("right", {{0, -half, 0}, {5, 0, 0.3}, {10, half, 0}, {20, -half, 0}});
}

/// One cycle of 20 frames, which begins where it is fastest.
std::vector<std::vector<double>> sway_deg(int last_frame) {
  std::vector<std::vector<double>> keys;
  for (int frame = 0; frame <= last_frame; ++frame) {
    keys.push_back({static_cast<double>(frame), 20 * std::sin(frame * std::numbers::pi / 10)});
  }
  return keys;
}

Status status_of(const std::string& check, const RigBuilder& rig) {
  return result_of(check, rig.build()).clips.at(0).checks.at(0).status;
}

TEST_CASE("a seam is measured without the root's travel, and blamed on the topmost node that differs") {
  RigBuilder rig = walker("walk_loop").key_position("root", {{0, 0, 0}, {20, 3, 0}});
  const Finding found = only(findings_of("loop-seam", rig.key_position("body", {{0, 0, 0}, {20, 0.1, 0}})));
  CHECK(found.cause == "body");
  CHECK(found.value == near(0.1 / 2));
  CHECK(found.severity == Severity::warning);
}

TEST_CASE("a loop may leave out its repeated last frame, but no more") {
  CHECK(findings_of("loop-seam", walker("idle_loop").key_turn_deg("body", sway_deg(20))).empty());
  CHECK(findings_of("loop-seam", walker("idle_loop").key_turn_deg("body", sway_deg(19))).empty());
  // It stops at 20 sin(-54°) = -16.18°, and the head's corner is hypot(0.25, 2) from the body's pivot.
  CHECK(only(findings_of("loop-seam", walker("idle_loop").key_turn_deg("body", sway_deg(17)))).value ==
        near(2 * std::hypot(0.25, 2) * std::sin(to_radians(16.18 / 2)) / 2));
}

TEST_CASE("a loop of held drawings may jump from its last to its first") {
  CHECK(findings_of("loop-seam", walker("wave_loop").key_turn_deg("head", {{0, 0}, {4, 0}, {5, 30}, {9, 30}}))
            .empty());
}

TEST_CASE("hips and feet that each travel under a still root make no seam") {
  RigBuilder rig = walker("walk_loop").key_position("body", {{0, 0, 0}, {20, 2, 0}});
  rig.key_position("left", {{0, 0.3, 0}, {10, 0.3, 0}, {20, 2.3, 0}});
  CHECK(findings_of("loop-seam", rig.key_position("right", {{0, -0.3, 0}, {10, 1.7, 0}, {20, 1.7, 0}}))
            .empty());
}

TEST_CASE("a climb is travel, and a hop that ends in the air is a seam") {
  CHECK(
      findings_of("loop-seam", walker("climb_loop").key_position("root", {{0, 0, 0}, {20, 0, 0.6}})).empty());
  CHECK(only(findings_of("loop-seam",
                         walker("hop_loop").key_position("root", {{0, 0, 0}, {10, 0, 1}, {20, 0, 0.4}})))
            .value == near(0.2));
}

TEST_CASE("a shape key can be the cause of a seam") {
  RigBuilder rig = RigBuilder{}
                       .bone("flag")
                       .box(0, 0, 1, 1)
                       .shape("wave", {{0, 0, 0}, {0, 0, 0}, {0.1F, 0, 0}, {0, 0, 0}});
  const Finding found = only(findings_of("loop-seam", rig.clip("wind_loop").key_shape(0, {{0, 0}, {20, 1}})));
  CHECK(found.cause_type == "morph");
  CHECK(found.value == near(0.1));
}

TEST_CASE("with no mesh, joints show the seam") {
  RigBuilder rig = RigBuilder{}.bone("hips").bone("chest", "hips").at(0, 1).bone("head", "chest").at(0, 1);
  const Finding found =
      only(findings_of("loop-seam", rig.clip("idle_loop").key_turn_deg("chest", {{0, 0}, {20, 60}})));
  CHECK(found.cause == "chest");
  CHECK(found.value == near(1.0 / 2));  // the chord of 60° is the radius
  CHECK_FALSE(found.displacement);
}

TEST_CASE("what the motion checks cannot judge is skipped, and not passed") {
  CHECK(status_of("loop-seam", walker("attack").key_turn_deg("head", {{0, 0}, {20, 40}})) == Status::skipped);
  CHECK(status_of("foot-slide", walker("fly").key_position("root", {{0, 0, 1}, {20, 3, 1}})) ==
        Status::skipped);
}

TEST_CASE("with root motion, a foot slides by the travel that its step does not cover") {
  CHECK(findings_of("foot-slide", stepping(walker("walk")).key_position("root", {{0, 0, 0}, {20, 1.2, 0}}))
            .empty());
  const std::vector<Finding> found =
      findings_of("foot-slide", stepping(walker("walk")).key_position("root", {{0, 0, 0}, {20, 2, 0}}));
  REQUIRE(found.size() == 2);
  CHECK(found[0].kind == "travelling");
  CHECK(found[0].value == near(1 - 0.6));
  CHECK(found[0].remedies.at(0).amount.value_or(Vec3{0.0}).x == near(-0.4));
}

TEST_CASE("in place, standing feet must share one velocity") {
  CHECK(status_of("foot-slide", stepping(walker("walk"))) == Status::passed);
  const Finding found = only(findings_of("foot-slide", stepping(walker("walk"), 0.3)));
  CHECK(found.kind == "in-place");
  CHECK(found.value == near(0.6 - 0.3));
}

TEST_CASE("a contact that runs across a loop's seam is one contact") {
  RigBuilder rig = walker("walk_loop").key_position("root", {{0, 0, 0}, {20, 1.6, 0}});
  rig.key_position("right", {{0, -0.3, 0.5}, {20, -0.3, 0.5}});
  rig.key_position("left", {{0, 0, 0}, {5, -0.3, 0}, {10, 0, 0.3}, {15, 0.3, 0}, {20, 0, 0}});
  CHECK(only(findings_of("foot-slide", rig)).value == near(0.8 - 0.6));
}

TEST_CASE("a foot that rolls over its toe holds its place") {
  // Its origin is its front corner.
  RigBuilder rig =
      RigBuilder{}.bone("body").box(-0.3F, 0.3F, 0.3F, 2).bone("foot", "body").box(-0.6F, 0, 0, 0.3F);
  CHECK(status_of("foot-slide", rig.clip("rise").key_turn_deg("foot", {{0, 0}, {20, -60}})) ==
        Status::passed);
}

TEST_CASE("a rigid prop that slides gets only a note") {
  RigBuilder rig;
  standing_box(rig, "crate", 0).clip("push").key_position("crate", {{0, 0, 0}, {20, 2, 0}});
  CHECK(only(findings_of("foot-slide", rig)).severity == Severity::note);
}

}  // namespace
}  // namespace riglint
