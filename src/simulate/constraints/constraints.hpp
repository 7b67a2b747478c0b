// Constraints run in the file's order, and each sees what those before it did.
#pragma once

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// Runs the rig's constraints in order on a pose whose nodes are placed, and leaves them placed.
void apply_constraints(const Rig& rig, const FrozenScales& frozen, Pose& pose);

}  // namespace riglint
