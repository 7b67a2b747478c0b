// A name that each rig has once settles a node. The others are matched by where they stand and what they
// hold, which is how a rename is told from one node going and another coming.
#pragma once

#include <span>
#include <vector>

#include "compare/meeting_poses.hpp"

namespace riglint {

struct NodeMatch {
  /// For each node of a side, the other side's, or `no_id`.
  Both<std::vector<NodeId>> partner;
  /// For each node of a side, itself or the nearest ancestor that has a partner, or `no_id`.
  Both<std::vector<NodeId>> kept_ancestor;
  /// By old node: whether a name that no other has vouches for the match.
  std::vector<bool> is_by_name;
  /// How many matches are unlikely to be chance. Any two rigs have some node at the origin.
  std::size_t telling_count = 0;

  /// The old node that stands for a node of either side, or `no_id`.
  [[nodiscard]] NodeId in_old(std::size_t side, NodeId node) const {
    const NodeId kept = node == no_id ? no_id : kept_ancestor[side][node];
    return kept == no_id || side == old_side ? kept : partner[side][kept];
  }
};

NodeMatch match_nodes(const Versions& versions, std::span<const MeetingPose> poses);

}  // namespace riglint
