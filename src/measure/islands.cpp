#include "measure/islands.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "measure/anchors.hpp"
#include "measure/keys_off_rest.hpp"
#include "rig/scale.hpp"
#include "simulate/baked.hpp"
#include "support/disjoint_sets.hpp"

namespace riglint {
namespace {

/// An island is played with a copy of its ancestors, so one that lies deeper joins its parent's.
constexpr std::uint32_t deepest_island = 16;

bool may_skew_at_rest(const Rig& rig, const Node& node) {
  return !is_even(node.rest.scale, rig.dimensions) || !is_even(node.rest_scale(), rig.dimensions) ||
         node.rest.skew_deg != Vec2{0.0} || node.baked_axes;
}

/// Finding figures welds every mesh, which a scene with few clips and little to find can be spared.
bool is_busy(const Rig& rig, std::size_t least) {
  std::size_t count = rig.clips.size() + rig.deformers.size() + rig.contacts.size() + rig.parameters.size();
  for (const Node& node : rig.nodes) count += may_skew_at_rest(rig, node) ? 1 : 0;
  for (const Clip& clip : rig.clips) {
    count += std::ranges::count(clip.tracks, Property::scale, &Track::property) + clip.layers.size();
  }
  return count >= least;
}

/// The nodes that a clip moves by themselves, and whether each may be the cause of a fault.
using Seeds = std::map<NodeId, bool>;

void add_seeds(const Rig& rig, const Track& track, bool is_layered, Seeds& seeds) {
  const Node& node = rig.nodes[track.target];
  const bool scales = track.property == Property::scale;
  if (is_layered || leaves_rest(rig, track) || (scales && is_off_rest(node.rest.scale, node.rest_scale()))) {
    seeds[track.target] |=
        scales || track.property == Property::skew_deg || track.property == Property::inherit;
  }
}

/// A node that moves, and the topmost at or above it that may be a cause.
struct Moved {
  std::uint32_t island;
  NodeId cause;
};

std::vector<IslandList> grouped(const std::vector<Moved>& moved) {
  DisjointSets sets(moved.size());
  std::map<std::uint32_t, std::uint32_t> first_of_island;
  std::unordered_map<NodeId, std::uint32_t> first_of_cause;
  for (std::uint32_t i = 0; i < moved.size(); ++i) {
    sets.join(first_of_island.try_emplace(moved[i].island, i).first->second, i);
    if (moved[i].cause != no_id) sets.join(first_of_cause.try_emplace(moved[i].cause, i).first->second, i);
  }
  std::vector<bool> has_cause(moved.size());
  for (const auto& [cause, first] : first_of_cause) has_cause[sets.find(first)] = true;
  std::vector<IslandList> groups;
  std::unordered_map<std::uint32_t, std::size_t> group_of_set;
  for (const auto& [island, first] : first_of_island) {
    const std::uint32_t set = has_cause[sets.find(first)] ? sets.find(first) : no_id;
    const auto [entry, is_new] = group_of_set.try_emplace(set, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(island);
  }
  return groups;
}

}  // namespace

std::optional<Islands> Islands::of(const RigFacts& facts, std::size_t least) {
  const Rig& rig = facts.rig();
  if (facts.drawn_parts().size() < least || !rig.constraints.empty() ||
      std::ranges::count(rig.deformers, no_id, &Deformer::node) > 0 || !is_busy(rig, least)) {
    return std::nullopt;
  }
  Islands islands(facts);
  islands.divide();
  islands.take_stock();
  const auto has_figure = [](const Island& island) { return !island.figures.empty(); };
  if (std::cmp_less(std::ranges::count_if(islands.all_, has_figure), least)) return std::nullopt;
  return islands;
}

Islands Islands::whole(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  RigSubset all = whole_of(rig);
  Islands islands(facts);
  islands.is_whole_ = true;
  islands.of_node_.resize(rig.nodes.size());
  islands.all_.push_back({.nodes = std::move(all.nodes),
                          .deformers = std::move(all.deformers),
                          .contacts = std::move(all.contacts),
                          .parts = std::move(all.parts),
                          .parameters = rig.parameters.size()});
  return islands;
}

void Islands::take_stock() {
  const RigFacts& facts = *facts_;
  const Rig& rig = facts.rig();
  static_cause_.assign(rig.nodes.size(), no_id);
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Node& node = rig.nodes[id];
    if (node.parent != no_id) static_cause_[id] = static_cause_[node.parent];
    if (static_cause_[id] == no_id && may_skew_at_rest(rig, node)) static_cause_[id] = id;
    if (is_off_rest(node.rest.scale, node.rest_scale()) && !facts.is_hidden_by(id, node.rest.scale)) {
      off_rest_.push_back(id);
    }
  }
  for (std::uint32_t i = 0; i < facts.figures().all.size(); ++i) {
    const Figure& figure = facts.figures().all[i];
    Island& island = all_[of_node_[figure.nodes.front()]];
    island.figures.push_back(i);
    island.parts.insert(island.parts.end(), figure.parts.begin(), figure.parts.end());
  }
  for (const NodeId node : node_of_parameter_) {
    if (node != no_id) ++all_[of_node_[node]].parameters;
  }
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    const Deformer& deformer = rig.deformers[i];
    all_[of_node_[deformer.node]].deformers.push_back(i);
    if (static_cause_[deformer.node] == no_id) static_cause_[deformer.node] = deformer.node;
    if (deformer.type == Deformer::Type::squash && rig.parameters[deformer.amount].rest != 1) {
      squashing_.push_back(i);
    }
  }
  for (std::uint32_t i = 0; i < rig.contacts.size(); ++i) {
    const NodeId node = rig.contacts[i].point.node;
    (facts.figures().of(node) != nullptr ? all_[of_node_[node]].contacts : common_contacts_).push_back(i);
    if (node != no_id && !rig.contacts[i].frames.empty()) promised_.push_back(i);
  }
}

void Islands::divide() {
  const Rig& rig = facts_->rig();
  of_node_.assign(rig.nodes.size(), no_id);
  node_of_parameter_.assign(rig.parameters.size(), no_id);
  DisjointSets sets(rig.nodes.size());
  const auto join = [&](NodeId a, NodeId b) {
    if (b != no_id) sets.join(a, b);
  };
  const auto acts_on = [&](ParameterId parameter, NodeId node) {
    if (parameter != no_id) join(node, std::exchange(node_of_parameter_[parameter], node));
  };
  for (const Figure& figure : facts_->figures().all) {
    const NodeId first = figure.nodes.front();
    for (const NodeId node : figure.nodes) join(first, node);
    for (const NodeId node : figure.collider_nodes) join(first, node);
    for (const std::uint32_t index : figure.parts) {
      const Part& part = rig.parts[index];
      for (const ParameterId weight : part.morph_parameters) acts_on(weight, first);
      for_each_showing_parameter(part, [&](ParameterId id) { acts_on(id, first); });
    }
  }
  for (const Contact& contact : rig.contacts) {
    if (const Figure* on = facts_->figures().of(contact.point.node)) {
      join(on->nodes.front(), contact.point.node);
    }
  }
  std::vector<bool> is_deformed(rig.nodes.size());
  for (const Deformer& deformer : rig.deformers) {
    is_deformed[deformer.node] = true;
    acts_on(deformer.amount, deformer.node);
    for (const NodePoint& point :
         {deformer.pivot, deformer.follows, deformer.contact.value_or(NodePoint{})}) {
      join(deformer.node, point.node);
    }
  }
  mark_descendants(rig, is_deformed);
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    if (parent != no_id && (is_deformed[parent] || facts_->depth(id) > deepest_island)) join(parent, id);
  }
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    std::uint32_t& index = of_node_[sets.find(id)];
    if (index == no_id) {
      index = static_cast<std::uint32_t>(all_.size());
      all_.emplace_back();
    }
    of_node_[id] = index;
    all_[index].nodes.push_back(id);
  }
}

RigSubset Islands::subset_of(const IslandList& chosen) const {
  RigSubset kept;
  const auto append = [](KeptIndices& to, const std::vector<std::uint32_t>& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  append(kept.contacts, common_contacts_);
  for (const std::uint32_t index : chosen) {
    const Island& island = all_[index];
    append(kept.nodes, island.nodes);
    append(kept.parts, island.parts);
    append(kept.deformers, island.deformers);
    append(kept.contacts, island.contacts);
  }
  complete(facts_->rig(), kept);
  return kept;
}

std::vector<IslandList> Islands::moved_by(const Clip* clip) const {
  if (is_whole_) return {IslandList{0}};
  const Rig& rig = facts_->rig();
  std::vector<Moved> moved;
  if (clip == nullptr) {
    for (NodeId id = 0; id < rig.nodes.size(); ++id) moved.push_back({of_node_[id], static_cause_[id]});
    return grouped(moved);
  }

  Seeds seeds;
  std::vector<bool> is_keyed(rig.parameters.size());
  mark_parameters_off_rest(rig, *clip, is_keyed);
  const auto read = [&](const std::vector<Track>& tracks, bool is_layered) {
    for (const Track& track : tracks) {
      if (track.property != Property::parameter) {
        add_seeds(rig, track, is_layered, seeds);
        continue;
      }
      for (std::size_t p = track.target; p < track.target + track.curve.width; ++p) {
        if ((is_keyed[p] || is_layered) && node_of_parameter_[p] != no_id) {
          seeds[node_of_parameter_[p]] = true;
        }
      }
    }
  };
  read(clip->tracks, false);
  for (const Layer& layer : clip->layers) read(layer.tracks, true);
  for (const NodeId node : off_rest_) seeds[node] = true;
  for (const std::uint32_t i : squashing_) {
    if (runs_in(rig.deformers[i], clip)) seeds[rig.deformers[i].node] = true;
  }
  for (const std::uint32_t i : promised_) {
    if (holds_in(rig.contacts[i], *clip)) seeds[rig.contacts[i].point.node] = true;
  }

  std::unordered_set<NodeId> reached;
  std::vector<std::pair<NodeId, NodeId>> open;  // a node, and the cause above it
  for (const auto& top : seeds) {
    if (!reached.contains(top.first)) open.emplace_back(top.first, no_id);
    while (!open.empty()) {
      auto [node, cause] = open.back();
      open.pop_back();
      if (cause == no_id) cause = static_cause_[node];
      if (const auto seed = seeds.find(node); seed != seeds.end()) {
        reached.insert(node);
        if (cause == no_id && seed->second) cause = node;
      }
      moved.push_back({of_node_[node], cause});
      for (const NodeId child : facts_->children(node)) open.emplace_back(child, cause);
    }
  }
  return grouped(moved);
}

}  // namespace riglint
