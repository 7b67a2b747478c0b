#include "measure/excerpt.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

namespace riglint {
namespace {

RigSubset subset_of(const Islands& islands, const IslandList& chosen) {
  const RigFacts& facts = islands.facts();
  const Rig& rig = facts.rig();
  RigSubset kept;
  std::unordered_set<NodeId> has_node;
  const auto add_with_ancestors = [&](NodeId node) {
    for (; node != no_id && has_node.insert(node).second; node = rig.nodes[node].parent) {
      kept.nodes.push_back(node);
    }
  };
  const auto append = [](KeptIndices& to, const auto& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  append(kept.contacts, islands.common_contacts());
  for (const std::uint32_t contact : kept.contacts) add_with_ancestors(rig.contacts[contact].point.node);
  for (const std::uint32_t index : chosen) {
    const Island& island = islands.all()[index];
    for (const NodeId node : island.nodes) add_with_ancestors(node);
    for (const std::uint32_t figure : island.figures) append(kept.parts, facts.figures().all[figure].parts);
    append(kept.deformers, island.deformers);
    append(kept.contacts, island.contacts);
  }
  for (const std::uint32_t index : kept.parts) {
    const Part& part = rig.parts[index];
    add_with_ancestors(part.node);
    kept.meshes.push_back(part.mesh);
    append(kept.parameters, part.morph_parameters);
    kept.parameters.insert(kept.parameters.end(), {part.shown_by, part.faded_by});
  }
  for (const std::uint32_t index : kept.deformers) kept.parameters.push_back(rig.deformers[index].amount);
  for (KeptIndices* each :
       {&kept.nodes, &kept.parameters, &kept.meshes, &kept.parts, &kept.deformers, &kept.contacts}) {
    each->settle();
  }
  return kept;
}

constexpr auto target_of = [](const auto& place) { return std::pair(place.of_parameter, place.target); };
constexpr auto order_of = [](const auto& place) { return std::pair(place.layer, place.position); };

}  // namespace

DividedClip::DividedClip(const Islands& islands, std::optional<std::size_t> index, std::optional<double> fps)
    : islands_(islands),
      index_(index),
      clip_(index ? &islands.facts().rig().clips[*index] : nullptr),
      timeline_(clip_ != nullptr ? Timeline(*clip_, fps) : Timeline()),
      groups_(islands.moved_by(clip_)) {
  for (std::uint32_t layer = 0; clip_ != nullptr && layer <= clip_->layers.size(); ++layer) {
    const std::vector<Track>& tracks = layer == 0 ? clip_->tracks : clip_->layers[layer - 1].tracks;
    for (std::uint32_t position = 0; position < tracks.size(); ++position) {
      const Track& track = tracks[position];
      const bool of_parameter = track.property == Property::parameter;
      for (std::uint32_t i = 0; i < (of_parameter ? track.curve.width : 1); ++i) {
        tracks_.push_back({of_parameter, track.target + i, layer, position});
      }
    }
  }
  std::ranges::sort(tracks_, {}, target_of);
}

IslandList DividedClip::moved() const {
  IslandList all;
  for (const IslandList& group : groups_) all.insert(all.end(), group.begin(), group.end());
  return all;
}

const Track& DividedClip::track_at(const TrackPlace& place) const {
  return (place.layer == 0 ? clip_->tracks : clip_->layers[place.layer - 1].tracks)[place.position];
}

Clip DividedClip::cut(RigSubset& kept) const {
  std::vector<TrackPlace> places;
  for (const bool of_parameter : {false, true}) {
    for (const std::uint32_t target : of_parameter ? kept.parameters : kept.nodes) {
      const std::pair key(of_parameter, target);
      std::copy(std::ranges::lower_bound(tracks_, key, {}, target_of),
                std::ranges::upper_bound(tracks_, key, {}, target_of), std::back_inserter(places));
    }
  }
  std::ranges::sort(places, {}, order_of);
  const auto is_same = [](const TrackPlace& a, const TrackPlace& b) { return order_of(a) == order_of(b); };
  places.erase(std::unique(places.begin(), places.end(), is_same), places.end());
  for (const TrackPlace& place : places) {
    const Track& track = track_at(place);
    for (std::uint32_t i = 0; place.of_parameter && i < track.curve.width; ++i) {
      kept.parameters.push_back(track.target + i);
    }
  }
  kept.parameters.settle();

  Clip clip{.name = clip_->name,
            .line = clip_->line,
            .start_s = clip_->start_s,
            .end_s = clip_->end_s,
            .fps = clip_->fps,
            .loops = clip_->loops,
            .float32_times = clip_->float32_times,
            .step = clip_->step};
  std::uint32_t layer = 0;
  for (const TrackPlace& place : places) {
    if (std::exchange(layer, place.layer) != place.layer) {
      const Layer& whole = clip_->layers[layer - 1];
      clip.layers.push_back({whole.blend, whole.weight, whole.multiplies_scale, whole.composes_rotation});
    }
    Track& track = (layer == 0 ? clip.tracks : clip.layers.back().tracks).emplace_back(track_at(place));
    track.target = (place.of_parameter ? kept.parameters : kept.nodes).in_cut(track.target);
  }
  return clip;
}

Excerpt::Excerpt(const DividedClip& scene, const IslandList& islands, ThreadPool& pool,
                 const ClipRun* all_that_moves) {
  const RigFacts* facts = &scene.islands_.facts();
  const Clip* clip = scene.clip_;
  if (islands.size() < scene.islands_.all().size()) {
    kept_ = subset_of(scene.islands_, islands);
    std::optional<Clip> cut = clip != nullptr ? std::optional(scene.cut(kept_)) : std::nullopt;
    rig_ = cut_rig(facts->rig(), kept_);
    if (cut) clip = &rig_.clips.emplace_back(std::move(*cut));
    facts = &facts_.emplace(*facts, rig_, kept_);
  }
  run_.emplace(*facts, scene.index_, clip, scene.timeline_, pool, all_that_moves);
}

ScaleSource Excerpt::in_scene(ScaleSource source) const {
  if (!facts_) return source;
  const KeptIndices& kept = source.type == ScaleSource::Type::node       ? kept_.nodes
                            : source.type == ScaleSource::Type::deformer ? kept_.deformers
                                                                         : kept_.parameters;
  return {source.type, kept.in_whole(source.index)};
}

}  // namespace riglint
