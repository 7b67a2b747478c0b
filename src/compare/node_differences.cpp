// Exporters wrap a rig in nodes of their own, and compressors merge the nodes that only hold meshes. Such
// packaging is listed apart, so that a re-export of the same art has no node that came or went.
#include "compare/node_differences.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace riglint {
namespace {

class NodeLister {
 public:
  NodeLister(const Versions& versions, const NodeMatch& match, const VertexMatch& vertices)
      : versions_(versions), match_(match) {
    for (const std::size_t side : both_sides) find_packaging(side, vertices.moves_unmatched[side]);
  }

  [[nodiscard]] NodeDifferences list() const {
    NodeDifferences out;
    for (const std::size_t side : both_sides) {
      for (NodeId id = 0; id < is_packaging_[side].size(); ++id) {
        if (match_.partner[side][id] != no_id) continue;
        (is_packaging_[side][id] ? out.packaging
         : side == old_side      ? out.removed
                                 : out.added)
            .push_back(name(side, id));
      }
    }
    for (NodeId id = 0; id < is_packaging_[new_side].size(); ++id) {
      const NodeId before = match_.partner[new_side][id];
      if (before == no_id) continue;
      if (is_renamed(before, id)) out.renamed.push_back({name(old_side, before), name(new_side, id)});
      if (is_reparented(before, id)) {
        out.reparented.push_back({name(new_side, id), name(old_side, parent_[old_side][before]),
                                  name(new_side, parent_[new_side][id])});
      }
    }
    return out;
  }

 private:
  [[nodiscard]] std::string name(std::size_t side, NodeId node) const {
    return node == no_id ? "" : versions_.rig(side).nodes[node].name;
  }

  /// FBX has no bone lengths, so exporters end each chain with a node named after its parent: "Hand_end".
  [[nodiscard]] bool is_bone_tip(std::size_t side, NodeId id) const {
    const RigFacts& facts = versions_.facts(side);
    const NodeId parent = facts.rig().nodes[id].parent;
    return parent != no_id && facts.children(id).empty() && !facts.holds_geometry(id) &&
           name(side, id).starts_with(name(side, parent)) && ascii_lower(name(side, id)).ends_with("end");
  }

  void find_packaging(std::size_t side, const std::vector<bool>& moves_unmatched) {
    const RigFacts& facts = versions_.facts(side);
    const std::vector<Node>& nodes = facts.rig().nodes;
    const auto is_inert = [&](NodeId id) {
      return !facts.is_animated(id) && !facts.skins(id) && !facts.is_socket(id);
    };
    // A node that does nothing but hold meshes, all of which the other rig draws too.
    std::vector<bool> is_holder(nodes.size());
    for (const Part& part : facts.rig().parts) is_holder[part.node] = true;
    for (auto id = static_cast<NodeId>(nodes.size()); id-- > 0;) {
      const std::vector<NodeId>& children = facts.children(id);
      is_holder[id] = (is_holder[id] || !children.empty()) && is_inert(id) && !moves_unmatched[id] &&
                      std::ranges::all_of(children, [&](NodeId child) -> bool { return is_holder[child]; });
    }
    std::vector<bool> is_wrapper(nodes.size());  // above all that moves
    is_packaging_[side].resize(nodes.size());
    parent_[side].resize(nodes.size());
    for (NodeId id = 0; id < nodes.size(); ++id) {
      const NodeId parent = nodes[id].parent;
      is_wrapper[id] = is_inert(id) && !facts.children(id).empty() && !facts.holds_geometry(id) &&
                       (parent == no_id || is_wrapper[parent]);
      const bool is_formats_own = is_bone_tip(side, id) || (is_wrapper[id] && !versions_.share_format());
      is_packaging_[side][id] = is_holder[id] || is_formats_own ||
                                (is_unnamed(nodes[id].name) && is_inert(id) && !moves_unmatched[id]);
      const bool skips_parent =
          parent != no_id && is_packaging_[side][parent] && match_.partner[side][parent] == no_id;
      parent_[side][id] = skips_parent ? parent_[side][parent] : parent;
    }
  }

  [[nodiscard]] bool is_renamed(NodeId before, NodeId after) const {
    const int unnamed =
        (is_unnamed(name(old_side, before)) ? 1 : 0) + (is_unnamed(name(new_side, after)) ? 1 : 0);
    if (name(old_side, before) == name(new_side, after) || unnamed == 2) return false;
    const bool is_packaging = is_packaging_[old_side][before] || is_packaging_[new_side][after];
    // Formats differ in the punctuation that a name may have.
    return versions_.share_format() ? !(is_packaging && unnamed == 1)
                                    : !(is_packaging || match_.is_by_name[before]);
  }

  [[nodiscard]] bool is_reparented(NodeId before, NodeId after) const {
    const NodeId old_parent = parent_[old_side][before];
    const NodeId new_parent = parent_[new_side][after];
    if (old_parent == no_id ? new_parent == no_id
                            : new_parent != no_id && match_.partner[old_side][old_parent] == new_parent) {
      return false;
    }
    // A skinned mesh follows its bones, wherever its own node hangs.
    return !is_packaging_[new_side][after] || versions_.facts(new_side).moves_geometry(after);
  }

  const Versions& versions_;
  const NodeMatch& match_;
  Both<std::vector<bool>> is_packaging_;
  Both<std::vector<NodeId>> parent_;  // past any packaging that the other rig lacks
};

}  // namespace

NodeDifferences node_differences(const Versions& versions, const NodeMatch& nodes,
                                 const VertexMatch& vertices) {
  return NodeLister(versions, nodes, vertices).list();
}

}  // namespace riglint
