#include "simulate/engine.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "helpers/origins.hpp"
#include "helpers/rig_builder.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// An arm with this scale, a hand 1 along it, and a tip 1 along the hand.
RigBuilder arm_hand_and_tip(const Vec2& arm_scale, double hand_deg, const Vec2& hand_scale = Vec2{1.0},
                            Inherit mode = Inherit::full) {
  RigBuilder rig;
  rig.bone("arm").scale(arm_scale.x, arm_scale.y);
  rig.bone("hand", "arm").at(1, 0).turn_deg(hand_deg).scale(hand_scale.x, hand_scale.y).inherit(mode);
  return rig.bone("tip", "hand").at(1, 0);
}

Pose rest_pose_in(Engine engine, const RigBuilder& builder, std::string_view format = "gltf") {
  Rig rig = builder.build();
  rig.documents.front().origin = origin_like(format);
  return Player(rig, nullptr, rules_of(engine, rig)).pose(0);
}

void check_placed(const NodePose& node, const Vec2& x_axis, const Vec2& y_axis, const Vec2& origin) {
  CHECK(glm::distance(node.world.linear[0], Vec3{x_axis, 0}) < 1e-9);
  CHECK(glm::distance(node.world.linear[1], Vec3{y_axis, 0}) < 1e-9);
  CHECK(glm::distance(node.world.translation, Vec3{origin, 0}) < 1e-9);
}

TEST_CASE("Unreal gives a turned child its parent's scale along its own axes") {
  // The hand's x points up and its y left. The file doubles the world's x, and Unreal the hand's own.
  const RigBuilder rig = arm_hand_and_tip({2, 1}, 90);
  check_placed(rest_pose_in(Engine::none, rig).nodes[2], {0, 1}, {-2, 0}, {2, 1});
  check_placed(rest_pose_in(Engine::unreal, rig).nodes[2], {0, 2}, {-1, 0}, {2, 2});
}

TEST_CASE("Unreal agrees with the file about an even mirror") {
  // The product's columns are (-cos, sin) and (sin, cos). With x negated they are a turn by -30 degrees, and
  // the scale (-1, 1) negates it back. Multiplying the turns alone would give +30.
  const double c = std::sqrt(0.75);
  const RigBuilder rig = arm_hand_and_tip({-1, 1}, 30);
  for (const Engine engine : {Engine::none, Engine::unreal}) {
    check_placed(rest_pose_in(engine, rig).nodes[2], {-c, 0.5}, {0.5, c}, {-1 - c, 0.5});
  }
}

TEST_CASE("Unreal takes the turn from the matrix product where either scale is mirrored") {
  // Under (-2, 1) the product's unit columns are (0, 1) and (1, 0). So R is (0, -1), (1, 0), and s is (-2,
  // 1).
  check_placed(rest_pose_in(Engine::unreal, arm_hand_and_tip({-2, 1}, 90)).nodes[1], {0, 2}, {1, 0}, {-2, 0});
  // With the mirror on the hand they are (0, -1) and (-1, 0). So R is (0, 1), (-1, 0), and s is the same.
  check_placed(rest_pose_in(Engine::unreal, arm_hand_and_tip({2, 1}, 90, {-1, 1})).nodes[1], {0, -2}, {-1, 0},
               {2, 0});
  // Two mirrors: (0, -1) and (1, 0), with s = (2, 1).
  check_placed(rest_pose_in(Engine::unreal, arm_hand_and_tip({-2, 1}, 90, {-1, 1})).nodes[1], {0, -2}, {1, 0},
               {-2, 0});
}

TEST_CASE("Unreal holds no shear under an uneven mirror") {
  // The signed unit columns lie along (2, -1) and (2, 1). As x and y axes they are turned by -26.57 and
  // -63.43 degrees, and the nearest turn is halfway, at -45.
  const double h = std::sqrt(0.5);
  check_placed(rest_pose_in(Engine::unreal, arm_hand_and_tip({-2, 1}, 45)).nodes[1], {-2 * h, 2 * h}, {h, h},
               {-2, 0});
}

TEST_CASE("Unreal keeps a mirrored node that is flat finite") {
  check_placed(rest_pose_in(Engine::unreal, arm_hand_and_tip({-1, 0}, 0)).nodes[2], {-1, 0}, {0, 0}, {-2, 0});
}

TEST_CASE("Unreal's FBX import keeps each joint's place and compensation, and loses only shear") {
  // The file's axes are (2, 1) and (-2, 1) over root 2, each of length root 2.5. Squared, they lie at 45
  // degrees.
  const double h = std::sqrt(0.5);
  const double a = std::sqrt(2.5) * h;
  check_placed(rest_pose_in(Engine::unreal, arm_hand_and_tip({2, 1}, 45), "fbx").nodes[2], {a, a}, {-a, a},
               {2 + 2 * h, h});
  const RigBuilder compensated = arm_hand_and_tip({2, 2}, 0, {1, 1}, Inherit::skip_parent);
  check_placed(rest_pose_in(Engine::unreal, compensated, "fbx").nodes[2], {1, 0}, {0, 1}, {3, 0});
}

TEST_CASE("Unity and Godot keep shear, and ignore segment scale compensate") {
  const double h = std::sqrt(0.5);
  for (const Engine engine : {Engine::unity, Engine::unity_humanoid, Engine::godot}) {
    check_placed(rest_pose_in(engine, arm_hand_and_tip({2, 1}, 45)).nodes[1], {2 * h, h}, {-2 * h, h},
                 {2, 0});
    const RigBuilder compensated = arm_hand_and_tip({2, 2}, 0, {1, 1}, Inherit::skip_parent);
    check_placed(rest_pose_in(engine, compensated, "fbx").nodes[2], {2, 0}, {0, 2}, {4, 0});
  }
}

TEST_CASE("a Unity Humanoid loses the scale keys of its skin's joints, and no others") {
  RigBuilder builder;
  builder.bone("top").bone("joint", "top").scale(1, 2).box(0, 0, 1, 1).weighted().clip("grow");
  const Rig rig = builder.key_scale("top", {{0, 3, 3}}).key_scale("joint", {{0, 5, 5}}).build();
  const Pose pose = Player(rig, rig.clips.data(), rules_of(Engine::unity_humanoid, rig)).pose(0);
  check_placed(pose.nodes[1], {3, 0}, {0, 6}, {0, 0});
}

TEST_CASE("a Spine rig is posed alike in every engine") {
  const Pose pose = rest_pose_in(Engine::unreal, arm_hand_and_tip({2, 1}, 90), "spine");
  check_placed(pose.nodes[2], {0, 1}, {-2, 0}, {2, 1});
}

}  // namespace
}  // namespace riglint
