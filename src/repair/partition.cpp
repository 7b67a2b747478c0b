#include "repair/partition.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace riglint {
namespace {

/// `kept` gains any parameter that shares a track with one of its own.
Rig cut_with_clips(const Rig& whole, RigSubset& kept, std::span<const ClipCutter> cutters,
                   const KeptIndices& clips, std::span<const ClipCutter> more) {
  std::vector<const ClipCutter*> chosen;
  for (const std::uint32_t clip : clips) chosen.push_back(&cutters[clip]);
  for (const ClipCutter& cutter : more) chosen.push_back(&cutter);
  for (const ClipCutter* cutter : chosen) cutter->widen(kept);
  Rig rig = cut_rig(whole, kept);
  for (const ClipCutter* cutter : chosen) rig.clips.push_back(cutter->cut(kept));
  return rig;
}

}  // namespace

std::vector<ClipCutter> cutters_of(const Rig& rig) {
  return std::vector<ClipCutter>(rig.clips.begin(), rig.clips.end());
}

Partition::Partition(const RigFacts& facts)
    : facts_(facts),
      islands_(Islands::of(facts, 2)),
      node_of_parameter_(facts.rig().parameters.size(), no_id),
      clips_by_node_(facts.rig().nodes.size()),
      cutters_(cutters_of(facts.rig())) {
  const Rig& rig = facts.rig();
  const auto acts_on = [&](ParameterId parameter, NodeId node) {
    if (parameter != no_id) node_of_parameter_[parameter] = node;
  };
  for (const Figure& figure : facts.figures().all) {
    for (const std::uint32_t index : figure.parts) {
      const Part& part = rig.parts[index];
      for (const ParameterId weight : part.morph_parameters) acts_on(weight, figure.nodes.front());
      for_each_showing_parameter(part, [&](ParameterId id) { acts_on(id, figure.nodes.front()); });
    }
  }
  for (const Deformer& deformer : rig.deformers) acts_on(deformer.amount, deformer.node);
  for (std::uint32_t clip = 0; clip < rig.clips.size(); ++clip) {
    for_each_track_list(rig.clips[clip], [&](const std::vector<Track>& tracks) {
      for (const Track& track : tracks) {
        const NodeId node = track.property == Property::parameter ? node_of(track.target) : track.target;
        if (node != no_id) clips_by_node_[node].push_back(clip);
      }
    });
  }
}

IslandList Partition::reached_from(std::vector<NodeId> nodes) const {
  if (!islands_ || std::ranges::count(nodes, no_id) > 0) {
    IslandList all(size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::set<std::uint32_t> reached;
  while (!nodes.empty()) {
    const std::uint32_t island = island_of(nodes.back());
    nodes.pop_back();
    if (!reached.insert(island).second) continue;
    for (const NodeId node : islands_->all()[island].nodes) {
      nodes.insert(nodes.end(), facts_.children(node).begin(), facts_.children(node).end());
    }
  }
  return {reached.begin(), reached.end()};
}

RigSubset Partition::subset_of(const IslandList& islands) const {
  return islands_ ? islands_->subset_of(islands) : whole_of(facts_.rig());
}

KeptIndices Partition::clips_on(const IslandList& islands) const {
  const RigSubset kept = subset_of(islands);
  KeptIndices clips;
  // A deformer or a constraint acts with no keys.
  if (!islands_ || !kept.deformers.empty()) {
    clips.resize(cutters_.size());
    std::iota(clips.begin(), clips.end(), 0);
    return clips;
  }
  for (const NodeId node : kept.nodes) {
    if (facts_.is_animated(node) || std::ranges::binary_search(islands, island_of(node))) {
      clips.insert(clips.end(), clips_by_node_[node].begin(), clips_by_node_[node].end());
    }
  }
  clips.settle();
  return clips;
}

Cutout::Cutout(const RigFacts& whole, RigSubset kept, std::span<const ClipCutter> cutters, KeptIndices clips,
               std::span<const ClipCutter> more)
    : whole_(whole),
      kept_(std::move(kept)),
      clips_(std::move(clips)),
      rig_(cut_with_clips(whole.rig(), kept_, cutters, clips_, more)),
      facts_(whole, rig_, kept_) {}

Renumbering Cutout::to_whole() const {
  const auto by = [](const KeptIndices& kept) {
    return [&kept](std::uint32_t index) { return kept.in_whole(index); };
  };
  const auto node = [this](NodeId id) {
    const std::size_t count = kept_.nodes.size();
    return id < count ? kept_.nodes[id] : static_cast<NodeId>(whole_.rig().nodes.size() + id - count);
  };
  return {node, by(clips_), by(kept_.parameters), by(kept_.deformers)};
}

}  // namespace riglint
