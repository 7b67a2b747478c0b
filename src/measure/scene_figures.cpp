#include "measure/scene_figures.hpp"

#include <map>
#include <set>

namespace riglint {
namespace {

/// The nodes that each player keys. Game code, which a deformer stands for, is a player with no node.
std::map<NodeId, std::set<NodeId>> nodes_by_player(const Rig& rig) {
  std::vector<NodeId> shown_on(rig.parameters.size(), no_id);
  for (const Part& part : rig.parts) {
    for_each_showing_parameter(part, [&](ParameterId id) { shown_on[id] = part.node; });
    for (const ParameterId id : part.morph_parameters) {
      if (id != no_id) shown_on[id] = part.node;
    }
  }
  std::map<NodeId, std::set<NodeId>> keyed;
  for (const Clip& clip : rig.clips) {
    for (const Track& track : clip.tracks) {
      const NodeId node = track.property == Property::parameter ? shown_on[track.target] : track.target;
      if (node != no_id) keyed[clip.owner].insert(node);
    }
  }
  for (const Deformer& deformer : rig.deformers) {
    if (deformer.node != no_id) keyed[no_id].insert(deformer.node);
  }
  // A scene with no clips is opened only to see what code could do to it.
  for (NodeId id = 0; rig.clips.empty() && id < rig.nodes.size(); ++id) {
    if (rig.nodes[id].parent == no_id) keyed[no_id].insert(id);
  }
  return keyed;
}

/// By node: whether a player's reach starts there. That is where its own branch meets that of a node which it
/// keys: at Unity's Animator, or at the parent of Godot's AnimationPlayer.
std::vector<bool> player_roots(const Rig& rig, const std::map<NodeId, std::set<NodeId>>& keyed) {
  std::vector<bool> is_root(rig.nodes.size());
  for (const auto& [player, nodes] : keyed) {
    std::set<NodeId> branch;
    for (NodeId node = player; node != no_id; node = rig.nodes[node].parent) branch.insert(node);
    std::set<NodeId> visited;
    for (NodeId node : nodes) {
      while (visited.insert(node).second) {
        const Node& at = rig.nodes[node];
        if (branch.contains(node) || at.parent == no_id || (branch.size() < 2 && at.instance_of != 0)) {
          is_root[node] = true;
          break;
        }
        node = at.parent;
      }
    }
  }
  return is_root;
}

}  // namespace

FigureTops find_figure_tops(const Rig& rig) {
  const std::map<NodeId, std::set<NodeId>> keyed = nodes_by_player(rig);
  const std::vector<bool> is_root = player_roots(rig, keyed);
  std::vector<bool> is_keyed(rig.nodes.size());
  for (const auto& entry : keyed) {
    for (const NodeId node : entry.second) is_keyed[node] = true;
  }
  std::vector<bool> is_moved = is_keyed;
  mark_descendants(rig, is_moved);
  std::vector<bool> holds_keyed = is_keyed;
  FigureTops tops{std::vector(rig.nodes.size(), no_id), std::vector<bool>(rig.nodes.size())};
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    const NodeId parent = rig.nodes[id].parent;
    if (parent == no_id) continue;
    if (holds_keyed[id]) holds_keyed[parent] = true;
    if (rig.nodes[id].body || tops.is_level[id]) tops.is_level[parent] = true;
  }
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Node& node = rig.nodes[id];
    const NodeId above = node.parent == no_id ? no_id : tops.of_node[node.parent];
    if (node.body) {
      tops.of_node[id] = holds_keyed[id] || is_moved[id] || keyed.empty() ? id : no_id;
      tops.is_level[id] = false;
      continue;
    }
    // A player within a body, or one that another moves about, animates a part of that figure.
    const bool is_a_part = above != no_id && (rig.nodes[above].body || is_moved[node.parent]);
    tops.of_node[id] = is_root[id] && !is_a_part ? id : above;
  }
  return tops;
}

std::vector<bool> animated_parts(const Rig& rig) {
  std::vector<bool> is_moved(rig.nodes.size());
  for (const auto& entry : nodes_by_player(rig)) {
    for (const NodeId node : entry.second) is_moved[node] = true;
  }
  mark_descendants(rig, is_moved);
  const FigureTops tops = find_figure_tops(rig);
  std::vector<bool> is_animated;
  is_animated.reserve(rig.parts.size());
  for (const Part& part : rig.parts) {
    const NodeId top = tops.of_node[part.node];
    is_animated.push_back(is_moved[part.node] || (top != no_id && !tops.is_level[top]));
  }
  return is_animated;
}

}  // namespace riglint
