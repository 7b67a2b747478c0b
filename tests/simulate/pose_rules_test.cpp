#include "simulate/pose_rules.hpp"

#include <doctest/doctest.h>

#include "helpers/rig_builder.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

Rig arm_with_turned_hand(Inherit mode) {
  RigBuilder rig;
  rig.bone("arm").scale(2, 1).bone("hand", "arm").at(1, 0).turn_deg(45).inherit(mode);
  return rig.build();
}

TEST_CASE("plain products shear a child that the file's rules compensate") {
  for (const Inherit mode : {Inherit::skip_parent, Inherit::own_axes}) {
    const Rig rig = arm_with_turned_hand(mode);
    const Player player(rig, nullptr);
    const Affine plain = player.with(PoseRules::plain_products()).pose(0).nodes[1].world;
    // Under scale (2, 1) the hand's axes lie along (2, 1) and (-2, 1): a cosine of -3/5, and asin(3/5).
    CHECK(skew_deg(plain.linear) == doctest::Approx(36.8699));
    CHECK(plain.translation.x == doctest::Approx(2));
    CHECK(skew_deg(player.pose(0).nodes[1].world.linear) == doctest::Approx(0));
  }
}

TEST_CASE("plain products leave other inherit modes alone") {
  const Rig rig = arm_with_turned_hand(Inherit::no_scale);
  const Pose pose = Player(rig, nullptr, PoseRules::plain_products()).pose(0);
  CHECK(glm::length(pose.nodes[1].world.linear[0]) == doctest::Approx(1));
}

TEST_CASE("plain products pass an even keyed scale on, unless it is held") {
  RigBuilder builder;
  builder.bone("arm").bone("hand", "arm").inherit(Inherit::skip_parent).bone("tip", "hand").at(1, 0);
  const Rig rig = builder.clip("grow").key_scale("arm", {{0, 1, 1}, {30, 3, 3}}).build();
  const Player player(rig, rig.clips.data());
  const Player plain = player.with(PoseRules::plain_products());
  // Halfway, the arm's scale is 2.
  CHECK(player.pose(0.5).nodes[2].world.translation.x == doctest::Approx(1));
  CHECK(plain.pose(0.5).nodes[2].world.translation.x == doctest::Approx(2));
  CHECK(plain.pose(0.5, FrozenScales::everything()).nodes[2].world.translation.x == doctest::Approx(1));
}

}  // namespace
}  // namespace riglint
