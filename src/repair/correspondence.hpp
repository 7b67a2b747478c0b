// A repair keeps every node's name and parent, and every mesh's vertices in their order. So two readings of
// one file need no search by place, as `diff` makes: what is which follows from the tree.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace riglint {

struct Correspondence {
  Correspondence(const Rig& from, const Rig& to);

  /// For each of the first rig's, the second's, or `no_id`.
  std::vector<NodeId> nodes;
  std::vector<std::uint32_t> parts;
  std::vector<ParameterId> parameters;
  /// For each of the second rig's nodes, the first's; for a new one, that of its parent.
  std::vector<NodeId> nodes_back;

  /// Whether the second rig has every node of the first, and the same parts.
  bool is_whole = false;

  [[nodiscard]] bool is_new(NodeId node_of_second) const {
    return nodes_back[node_of_second] == no_id || nodes[nodes_back[node_of_second]] != node_of_second;
  }
};

/// A clip of the first rig as a game plays it, unchanged, on the second. Weights find their mesh by its
/// node's name, and so miss one that has moved to a leaf.
Clip carried_over(Clip clip, const Rig& from, const Rig& to, const Correspondence& same);

}  // namespace riglint
