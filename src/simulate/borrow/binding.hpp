// Two exports of one skeleton may give a node other axes, another unit or extra parents. A binding says, for
// each matched node, how the donor's space becomes the rig's.
#pragma once

#include <vector>

#include "simulate/borrow/motion.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint::borrow {

/// How one node's own space differs between two files: by quarter turns and by a unit of length, as when one
/// exporter converts the data and the other only the top node.
struct Basis {
  Mat3 donor_from_rig{1.0};  // a rotation that takes axes to axes
  double size = 1;           // donor units per rig unit

  [[nodiscard]] bool is_identity() const { return donor_from_rig == Mat3{1.0} && size == 1; }
};

/// Between the two files' worlds, by the units and axes that they declare.
Basis world_basis(const Rig& rig, const Rig& donor);

/// A node that both files have, under the same matched ancestor.
struct NodePair {
  NodeId donor_node = no_id;
  NodeId rig_node = no_id;
  /// The donor's nodes above this one that the rig lacks, nearest first. Their motion is folded into it.
  std::vector<NodeId> folded;
  /// From the space above `folded` to that of the rig node's parent.
  Affine rig_from_donor;
  Basis basis;
  Inherit inherit = Inherit::full;  // what makes the rig's node scale as the donor's does
  bool keys_fit = false;            // the donor's keys mean the same in the rig, and need no baking
};

struct Binding {
  std::vector<NodePair> pairs;
  std::vector<NodeId> moved_elsewhere;  // donor nodes that the rig has under another parent
  std::vector<NodeId> misaligned;       // donor nodes whose children lie in other directions in the rig
  double length_ratio = 1;              // the median of the donor's keyed bone lengths over the rig's
};

/// A rig, with what its own clips do to each node.
struct AnimatedRig {
  const Rig& rig;
  std::vector<Motion> motions;
};

/// `matches` gives the rig's node for each of the donor's.
Binding bind(const AnimatedRig& ours, const AnimatedRig& theirs, std::span<const NodeId> matches);

/// With any skew in its `turn`.
Local local_of(const Rig& rig, const Channels& values, NodeId id);

/// Whether turning or scaling the node moves its origin.
bool has_pivot_point(const Rig& rig, NodeId id);

/// From the space of the donor node's parent to that of the rig node's.
Affine parent_conversion(const NodePair& pair, const Rig& donor, const Channels& values);

}  // namespace riglint::borrow
