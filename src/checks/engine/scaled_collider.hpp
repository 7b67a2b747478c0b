// Scale on a Godot body, or on its collision shape, changes the shape that the physics sees. A squash then
// takes the body off the floor, or drops it, and a rigid body throws its scale away.
#pragma once

#include <vector>

#include "checks/check.hpp"

namespace riglint {

/// For each chosen clip, each node whose keys scale a body's collider unevenly by over `limit_share`.
std::vector<Finding> find_scaled_colliders(const RigRun& run, double limit_share);

Gauge scaled_collider_gauge(const ClipRun& run, const Limits& limits, const Finding& finding);

}  // namespace riglint
