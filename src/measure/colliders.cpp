#include "measure/colliders.hpp"

#include <algorithm>
#include <cmath>

#include "measure/scene_rules.hpp"

namespace riglint {
namespace {

Vec3 unit_axis(int axis) { return Mat3{1.0}[axis]; }

double radius_of(const Collider& round) {
  return largest(round.half_size * (1.0 - unit_axis(round.long_axis)));
}

/// How far a shape reaches from its centre, where `down` is what a step along each of its axes descends.
double reach_down(const Collider& collider, const Vec3& down) {
  const Vec3 along = unit_axis(collider.long_axis);
  const double half_length = collider.half_size[collider.long_axis];
  const double tilt = std::abs(down[collider.long_axis]);
  switch (collider.shape) {
    case Collider::Shape::box: break;
    case Collider::Shape::ball: return glm::length(down * collider.half_size);
    case Collider::Shape::capsule:
      return std::max(half_length - radius_of(collider), 0.0) * tilt +
             radius_of(collider) * glm::length(down);
    case Collider::Shape::cylinder:
      return half_length * tilt + radius_of(collider) * glm::length(down * (1.0 - along));
    case Collider::Shape::hull: {
      double most = -HUGE_VAL;
      for (const Vec3& point : collider.points) most = std::max(most, glm::dot(point, down));
      return most;
    }
  }
  return glm::dot(glm::abs(down), collider.half_size);
}

/// The same for a ball or a capsule that stays round, and takes the largest scale across it.
double round_reach_down(const Collider& collider, const Mat3& world_from_node, const Vec3& down) {
  const Vec3 size = column_lengths(world_from_node) * collider.half_size;
  if (collider.shape == Collider::Shape::ball) return largest(size);
  const int axis = collider.long_axis;
  const double radius = largest(size * (1.0 - unit_axis(axis)));
  if (size[axis] <= radius) return radius;
  return radius + (size[axis] - radius) * std::abs(down[axis]) / glm::length(world_from_node[axis]);
}

}  // namespace

double collider_reach(const Rig& rig, const Collider& collider, const Affine& world_from_node,
                      const Vec3& along) {
  const SceneRules* rules = scene_rules(rig);
  const bool is_round = collider.shape == Collider::Shape::ball || collider.shape == Collider::Shape::capsule;
  const Vec3 down = glm::transpose(world_from_node.linear) * along;
  return is_round && rules != nullptr && rules->resizes_colliders
             ? round_reach_down(collider, world_from_node.linear, down)
             : reach_down(collider, down);
}

double collider_bottom(const Rig& rig, const Pose& pose, std::span<const NodeId> nodes) {
  double lowest = HUGE_VAL;
  for (const NodeId node : nodes) {
    const Affine& world = pose.nodes[node].world;
    for (const Collider& collider : rig.nodes[node].colliders) {
      const double reach = collider_reach(rig, collider, world, -rig.up);
      lowest = std::min(lowest, glm::dot(world * collider.centre, rig.up) - reach);
    }
  }
  return lowest;
}

}  // namespace riglint
