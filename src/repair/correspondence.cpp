#include "repair/correspondence.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace riglint {
namespace {

/// By node: what tells it from siblings of its name. A scene's instances share one place, so they go by
/// order.
std::vector<std::uint32_t> numbers_among_namesakes(const Rig& rig) {
  std::map<std::pair<NodeId, std::string_view>, std::uint32_t> counts;
  std::vector<std::uint32_t> numbers;
  numbers.reserve(rig.nodes.size());
  for (const Node& node : rig.nodes) {
    numbers.push_back(rig.is_engine_scene() ? counts[{node.parent, node.name}]++ : node.place.index);
  }
  return numbers;
}

std::vector<NodeId> same_nodes(const Rig& from, const Rig& to) {
  const std::vector<std::uint32_t> old_numbers = numbers_among_namesakes(from);
  const std::vector<std::uint32_t> new_numbers = numbers_among_namesakes(to);
  std::map<std::pair<NodeId, std::string_view>, std::map<std::uint32_t, NodeId>> namesakes;
  for (NodeId id = 0; id < to.nodes.size(); ++id) {
    namesakes[{to.nodes[id].parent, to.nodes[id].name}][new_numbers[id]] = id;
  }
  std::vector<NodeId> same(from.nodes.size(), no_id);
  for (NodeId id = 0; id < same.size(); ++id) {
    const Node& node = from.nodes[id];
    if (node.parent != no_id && same[node.parent] == no_id) continue;
    const auto found = namesakes.find({node.parent == no_id ? no_id : same[node.parent], node.name});
    if (found == namesakes.end()) continue;
    // An instance is numbered after the file's own nodes, so a new leaf renumbers it.
    const auto by_index =
        found->second.size() == 1 ? found->second.begin() : found->second.find(old_numbers[id]);
    if (by_index != found->second.end()) same[id] = by_index->second;
  }
  return same;
}

}  // namespace

Correspondence::Correspondence(const Rig& from, const Rig& to)
    : nodes(same_nodes(from, to)),
      parts(from.parts.size(), no_id),
      parameters(from.parameters.size(), no_id),
      nodes_back(to.nodes.size(), no_id) {
  for (NodeId id = 0; id < nodes.size(); ++id) {
    if (nodes[id] != no_id) nodes_back[nodes[id]] = id;
  }
  for (NodeId id = 0; id < nodes_back.size(); ++id) {
    if (nodes_back[id] == no_id && to.nodes[id].parent != no_id) {
      nodes_back[id] = nodes_back[to.nodes[id].parent];
    }
  }

  std::multimap<NodeId, std::uint32_t> unmatched;  // the second rig's parts, by the first's node
  for (std::uint32_t part = 0; part < to.parts.size(); ++part) {
    unmatched.emplace(nodes_back[to.parts[part].node], part);
  }
  // Only a mesh that moves to a new node can put the parameters in another order.
  if (from.nodes.size() == to.nodes.size() && parameters.size() == to.parameters.size()) {
    std::iota(parameters.begin(), parameters.end(), 0);
  }
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    const auto found = unmatched.lower_bound(from.parts[part].node);
    if (found == unmatched.end() || found->first != from.parts[part].node) continue;
    const std::vector<ParameterId>& weights = from.parts[part].morph_parameters;
    const std::vector<ParameterId>& new_weights = to.parts[found->second].morph_parameters;
    if (weights.size() != new_weights.size()) continue;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] != no_id) parameters[weights[i]] = new_weights[i];
    }
    parts[part] = found->second;
    unmatched.erase(found);
  }
  for (std::size_t i = 0; i < std::min(from.deformers.size(), to.deformers.size()); ++i) {
    if (from.deformers[i].amount != no_id) parameters[from.deformers[i].amount] = to.deformers[i].amount;
  }
  is_whole = unmatched.empty() && parts.size() == to.parts.size() && std::ranges::count(nodes, no_id) == 0 &&
             from.deformers.size() == to.deformers.size();
}

Clip carried_over(Clip clip, const Rig& from, const Rig& to, const Correspondence& same) {
  for_each_track_list(clip, [&](std::vector<Track>& tracks) {
    for (Track& track : tracks) {
      if (track.property != Property::parameter) {
        track.target = same.nodes[track.target];
        continue;
      }
      const ParameterId now = same.parameters[track.target];
      track.target =
          now != no_id && to.parameters[now].owner == from.parameters[track.target].owner ? now : no_id;
    }
    std::erase_if(tracks, [](const Track& track) { return track.target == no_id; });
  });
  return clip;
}

}  // namespace riglint
