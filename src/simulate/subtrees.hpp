// A node knows only its parent, so finding what lies under it would take a pass over the whole rig.
#pragma once

#include <utility>
#include <vector>

#include "rig/rig.hpp"

namespace riglint {

/// Visits the nodes under one in time for those alone, so that a deformer on each of many props stays cheap.
class Subtrees {
 public:
  /// Reuses its memory.
  void index(const Rig& rig) {
    first_child_.assign(rig.nodes.size(), no_id);
    next_sibling_.resize(rig.nodes.size());
    for (NodeId id = 0; id < rig.nodes.size(); ++id) {
      const NodeId parent = rig.nodes[id].parent;
      next_sibling_[id] = parent == no_id ? no_id : std::exchange(first_child_[parent], id);
    }
  }

  /// Calls `visit(node)` for each that `is_within` `top`, in no set order.
  template <typename Visit>
  void for_each_within(const Rig& rig, NodeId top, Visit visit) const {
    if (top == no_id) {
      for (NodeId id = 0; id < rig.nodes.size(); ++id) visit(id);
      return;
    }
    for (NodeId id = top;;) {
      visit(id);
      if (first_child_[id] != no_id) {
        id = first_child_[id];
        continue;
      }
      while (id != top && next_sibling_[id] == no_id) id = rig.nodes[id].parent;
      if (id == top) return;
      id = next_sibling_[id];
    }
  }

 private:
  std::vector<NodeId> first_child_;
  std::vector<NodeId> next_sibling_;
};

}  // namespace riglint
