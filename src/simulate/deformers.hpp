#pragma once

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// Puts each node deformer into its node's scale, and places the nodes again.
void apply_node_deformers(const Rig& rig, const Held& held, Pose& pose);

/// Fills `pose.passes` and `pose.after_passes`.
void apply_world_passes(const Rig& rig, const Held& held, Pose& pose);

/// Whether `node` is `top` or lies under it. Every node lies under `no_id`.
bool is_within(const Rig& rig, NodeId node, NodeId top);

}  // namespace riglint
