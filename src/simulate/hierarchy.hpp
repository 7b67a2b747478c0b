#pragma once

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// Works out one node's place in the world from its values in `pose` and its parent's place. Leaves
/// `scaled_by` alone.
void place_node(const Rig& rig, Pose& pose, NodeId id);

void place_all_nodes(const Rig& rig, Pose& pose);

/// What `Inherit::no_rotation` takes from a parent: its scale along its own x and across it, with its turn
/// and mirror taken back out.
Mat3 scale_without_turn(const Mat3& parent);

}  // namespace riglint
