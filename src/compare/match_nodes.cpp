#include "compare/match_nodes.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "compare/point_grid.hpp"
#include "simulate/borrow/match.hpp"
#include "support/normal_form.hpp"

namespace riglint {
namespace {

/// Nodes this near, as a share of the height, are in one place. Exporters round far more finely.
constexpr double same_place_share = 1e-3;
/// Of more nodes than this in one place, some are not tried.
constexpr std::size_t most_in_one_place = 64;

/// The nodes alone, with composed names, and an empty one where the file has none.
Rig skeleton_of(const Rig& rig) {
  Rig skeleton{.nodes = rig.nodes};
  for (Node& node : skeleton.nodes) {
    node.name = is_unnamed(node.name) ? "" : composed(node.name);
  }
  return skeleton;
}

class NodeMatcher {
 public:
  explicit NodeMatcher(const Versions& versions)
      : versions_(versions),
        skeletons_{skeleton_of(versions.rig(old_side)), skeleton_of(versions.rig(new_side))} {
    for (const std::size_t side : both_sides) match_.partner[side].assign(nodes(side).size(), no_id);
    match_.is_by_name.resize(nodes(old_side).size());
  }

  NodeMatch match(std::span<const MeetingPose> poses) {
    const std::vector<NodeId> by_name = borrow::match_nodes(skeletons_[new_side], skeletons_[old_side]);
    match_sure_names(by_name);
    for (const Parent parent : {Parent::same, Parent::any_for_a_namesake}) {
      for (const MeetingPose& pose : poses) match_places(pose, parent);
    }
    match_parents();
    match_own_transforms();
    // Namesakes that have moved are taken in their order.
    for (NodeId id = 0; id < by_name.size(); ++id) {
      if (by_name[id] != no_id && is_free(old_side, id) && is_free(new_side, by_name[id]) &&
          (!nodes(old_side)[id].name.empty() || have_one_parent(id, by_name[id]))) {
        pair(id, by_name[id], !nodes(old_side)[id].name.empty());
      }
    }
    find_kept_ancestors();
    return std::move(match_);
  }

 private:
  enum class Parent : std::uint8_t { same, any_for_a_namesake };

  [[nodiscard]] const std::vector<Node>& nodes(std::size_t side) const { return skeletons_[side].nodes; }
  [[nodiscard]] bool is_free(std::size_t side, NodeId node) const {
    return node != no_id && match_.partner[side][node] == no_id;
  }
  [[nodiscard]] bool have_one_parent(NodeId old_node, NodeId new_node) const {
    const NodeId parent = nodes(old_side)[old_node].parent;
    return parent == no_id ? nodes(new_side)[new_node].parent == no_id
                           : !is_free(old_side, parent) &&
                                 match_.partner[old_side][parent] == nodes(new_side)[new_node].parent;
  }

  void pair(NodeId old_node, NodeId new_node, bool is_telling) {
    match_.partner[old_side][old_node] = new_node;
    match_.partner[new_side][new_node] = old_node;
    match_.telling_count += is_telling ? 1 : 0;
  }

  void find_kept_ancestors() {
    for (const std::size_t side : both_sides) {
      std::vector<NodeId>& kept = match_.kept_ancestor[side];
      kept.resize(nodes(side).size());
      for (NodeId id = 0; id < kept.size(); ++id) {
        const NodeId parent = nodes(side)[id].parent;
        kept[id] = !is_free(side, id) ? id : parent == no_id ? no_id : kept[parent];
      }
    }
  }

  void match_sure_names(std::span<const NodeId> by_name) {
    Both<std::map<std::string_view, int>> counts;
    for (const std::size_t side : both_sides) {
      for (const Node& node : nodes(side)) ++counts[side][node.name];
    }
    const auto is_sure = [&](std::size_t side, NodeId id) {
      return !nodes(side)[id].name.empty() && counts[side].at(nodes(side)[id].name) == 1;
    };
    for (NodeId id = 0; id < by_name.size(); ++id) {
      if (by_name[id] == no_id || !is_sure(old_side, id) || !is_sure(new_side, by_name[id])) continue;
      pair(id, by_name[id], true);
      match_.is_by_name[id] = true;
    }
  }

  /// Whether two nodes do the same kind of job.
  [[nodiscard]] bool are_alike(NodeId old_node, NodeId new_node) const {
    const RigFacts& before = versions_.facts(old_side);
    const RigFacts& after = versions_.facts(new_side);
    return !before.has_geometry() || !after.has_geometry() ||
           (before.skins(old_node) == after.skins(new_node) &&
            before.moves_geometry(old_node) == after.moves_geometry(new_node));
  }

  /// Parents come first, so a whole renamed chain is matched in one pass.
  void match_places(const MeetingPose& pose, Parent wanted) {
    std::vector<NodeId> free;
    std::vector<Vec3> places;
    for (NodeId id = 0; id < nodes(new_side).size(); ++id) {
      if (!is_free(new_side, id)) continue;
      free.push_back(id);
      places.push_back(versions_.placed(new_side, pose[new_side], id).translation);
    }
    const double radius = same_place_share * versions_.height();
    const PointGrid grid(places, radius);
    std::vector<std::uint32_t> near;
    for (NodeId id = 0; id < nodes(old_side).size(); ++id) {
      if (!is_free(old_side, id)) continue;
      const Affine& own = pose[old_side].drawn(id);
      grid.find_near(own.translation, most_in_one_place, near);
      const auto is_namesake = [&](NodeId other) {
        return nodes(old_side)[id].name == nodes(new_side)[other].name;
      };
      std::erase_if(near, [&](std::uint32_t i) {
        return !is_free(new_side, free[i]) || !are_alike(id, free[i]) ||
               !(have_one_parent(id, free[i]) ||
                 (wanted == Parent::any_for_a_namesake && is_namesake(free[i])));
      });
      const auto best = std::ranges::min_element(near, {}, [&](std::uint32_t i) {
        const Mat3 apart = versions_.placed(new_side, pose[new_side], free[i]).linear - own.linear;
        return std::tuple(!is_namesake(free[i]), !have_one_parent(id, free[i]),
                          largest(column_lengths(apart)),
                          versions_.facts(old_side).children(id).size() !=
                              versions_.facts(new_side).children(free[i]).size());
      });
      if (best == near.end()) continue;
      const NodeId parent = nodes(old_side)[id].parent;
      const Vec3 base = parent == no_id ? Vec3{0.0} : pose[old_side].drawn(parent).translation;
      pair(id, free[*best], glm::distance(own.translation, base) > radius);
    }
  }

  /// A node that holds the same child, under the same parent, is the same node wherever it now stands.
  void match_parents() {
    for (auto id = static_cast<NodeId>(nodes(old_side).size()); id-- > 0;) {
      if (is_free(old_side, id)) continue;
      const NodeId before = nodes(old_side)[id].parent;
      const NodeId after = nodes(new_side)[match_.partner[old_side][id]].parent;
      if (!is_free(old_side, before) || !is_free(new_side, after) || !are_alike(before, after)) continue;
      const bool may_share_parent = is_free(old_side, nodes(old_side)[before].parent) &&
                                    is_free(new_side, nodes(new_side)[after].parent);
      if (may_share_parent || have_one_parent(before, after)) pair(before, after, false);
    }
  }

  /// Under a parent that has moved, a node keeps its own offset.
  void match_own_transforms() {
    const auto key = [](NodeId parent, const Node& node) {
      const Vec3& at = node.rest.translation;
      return std::tuple(parent, at.x, at.y, at.z);
    };
    std::multimap<std::tuple<NodeId, double, double, double>, NodeId> free;
    for (NodeId id = 0; id < nodes(new_side).size(); ++id) {
      const Node& node = nodes(new_side)[id];
      if (is_free(new_side, id) && is_finite(node.rest.translation)) free.emplace(key(node.parent, node), id);
    }
    for (NodeId id = 0; id < nodes(old_side).size(); ++id) {
      const Node& node = nodes(old_side)[id];
      if (!is_free(old_side, id) || node.parent == no_id || is_free(old_side, node.parent)) continue;
      const auto [first, last] = free.equal_range(key(match_.partner[old_side][node.parent], node));
      if (first == last || !are_alike(id, first->second)) continue;
      pair(id, first->second, node.rest.translation != Vec3{0.0});
      free.erase(first);
    }
  }

  const Versions& versions_;
  Both<Rig> skeletons_;
  NodeMatch match_;
};

}  // namespace

NodeMatch match_nodes(const Versions& versions, std::span<const MeetingPose> poses) {
  return NodeMatcher(versions).match(poses);
}

}  // namespace riglint
