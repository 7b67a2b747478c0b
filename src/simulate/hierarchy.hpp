// Programs differ in what a node takes from its parent. Each node's axes are kept apart from its scale, so
// that every `Inherit` mode can pick what it takes.
#pragma once

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// A node in its parent's space, with the turn and the scale kept apart so that a scale of zero loses
/// nothing.
struct Local {
  Mat3 turn{1.0};
  Vec3 scale{1.0};
  Vec3 origin{0.0};

  [[nodiscard]] Affine matrix() const { return {scale_columns(turn, scale), origin}; }
};

/// `pivots` is null for a node that has none.
Local unskewed_local(const Node& node, const Transform& own, const Pivots* pivots);
Local unskewed_local(const Rig& rig, const Channels& values, NodeId id);

/// Where the pivots put a node's origin, over and above its translation.
Vec3 pivot_shift(const Pivots& pivots, const Mat3& turn, const Vec3& scale);

/// Works out one node's place in the world from its values in `pose` and its parent's place. Leaves
/// `scaled_by` alone.
void place_node(const Rig& rig, Pose& pose, NodeId id);

void place_all_nodes(const Rig& rig, Pose& pose);

/// What `PoseRules::compensates_static_scale` divides a child by: the component of its parent's static scale
/// that is nearest to 1.
double compensated_size(const Node& parent);

/// Axes of the same lengths, turned to the nearest square set. Those with no such set stay as they are.
Mat3 squared_axes(const Mat3& axes);

/// What `Inherit::no_rotation` takes from a parent: its scale along its own x and across it, with its turn
/// and mirror taken back out.
Mat3 scale_without_turn(const Mat3& parent);

}  // namespace riglint
