// A body rests on the lowest point of its colliders, which scale at or above them moves.
#pragma once

#include <span>

#include "simulate/pose.hpp"

namespace riglint {

/// How far a collider reaches from its centre along a unit vector in the world.
double collider_reach(const Rig& rig, const Collider& collider, const Affine& world_from_node,
                      const Vec3& along);

/// The level of the lowest of these nodes' colliders. Infinite where there is none.
double collider_bottom(const Rig& rig, const Pose& pose, std::span<const NodeId> nodes);

}  // namespace riglint
