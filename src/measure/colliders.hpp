// A body rests on the lowest point of its colliders, which scale at or above them moves.
#pragma once

#include <span>

#include "simulate/pose.hpp"

namespace riglint {

/// The level of the lowest of these nodes' colliders. Infinite where there is none.
double collider_bottom(const Rig& rig, const Pose& pose, std::span<const NodeId> nodes);

}  // namespace riglint
