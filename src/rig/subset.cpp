#include "rig/subset.hpp"

#include <iterator>
#include <numeric>
#include <unordered_set>
#include <utility>

namespace riglint {
namespace {

Part cut_part(Part part, const RigSubset& kept) {
  part.mesh = kept.meshes.in_cut(part.mesh);
  part.node = kept.nodes.in_cut(part.node);
  for (ParameterId& weight : part.morph_parameters) weight = kept.parameters.in_cut(weight);
  for_each_showing_parameter(part, [&](ParameterId& id) { id = kept.parameters.in_cut(id); });
  for (Joint& joint : part.joints) joint.node = kept.nodes.in_cut(joint.node);
  // Influences count joints by place, so one that is left out keeps its place, as a copy of another.
  const auto first_kept =
      std::ranges::find_if(part.joints, [](const Joint& joint) { return joint.node != no_id; });
  const Joint stand_in = first_kept == part.joints.end() ? Joint{part.node} : *first_kept;
  std::ranges::replace_if(
      part.joints, [](const Joint& joint) { return joint.node == no_id; }, stand_in);
  return part;
}

KeptIndices first_indices(std::size_t count) {
  KeptIndices indices;
  indices.resize(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

constexpr auto target_of = [](const auto& place) { return std::pair(place.of_parameter, place.target); };
constexpr auto order_of = [](const auto& place) { return std::pair(place.layer, place.position); };

}  // namespace

RigSubset whole_of(const Rig& rig) {
  return {first_indices(rig.nodes.size()),     first_indices(rig.parameters.size()),
          first_indices(rig.meshes.size()),    first_indices(rig.parts.size()),
          first_indices(rig.deformers.size()), first_indices(rig.contacts.size())};
}

void complete(const Rig& whole, RigSubset& kept) {
  for (const std::uint32_t contact : kept.contacts) kept.nodes.push_back(whole.contacts[contact].point.node);
  for (const std::uint32_t index : kept.parts) {
    const Part& part = whole.parts[index];
    kept.nodes.push_back(part.node);
    kept.meshes.push_back(part.mesh);
    kept.parameters.insert(kept.parameters.end(), part.morph_parameters.begin(), part.morph_parameters.end());
    for_each_showing_parameter(part, [&](ParameterId id) { kept.parameters.push_back(id); });
  }
  for (const std::uint32_t index : kept.deformers) kept.parameters.push_back(whole.deformers[index].amount);
  std::unordered_set<NodeId> has_node;
  for (NodeId node : std::exchange(kept.nodes, {})) {
    for (; node != no_id && has_node.insert(node).second; node = whole.nodes[node].parent) {
      kept.nodes.push_back(node);
    }
  }
  for (KeptIndices* each :
       {&kept.nodes, &kept.parameters, &kept.meshes, &kept.parts, &kept.deformers, &kept.contacts}) {
    each->settle();
  }
}

ClipCutter::ClipCutter(const Clip& clip) : clip_(&clip) {
  for (std::uint32_t layer = 0; layer <= clip.layers.size(); ++layer) {
    const std::vector<Track>& tracks = layer == 0 ? clip.tracks : clip.layers[layer - 1].tracks;
    for (std::uint32_t position = 0; position < tracks.size(); ++position) {
      const Track& track = tracks[position];
      const bool of_parameter = track.property == Property::parameter;
      for (std::uint32_t i = 0; i < (of_parameter ? track.curve.width : 1); ++i) {
        places_.push_back({of_parameter, track.target + i, layer, position});
      }
    }
  }
  std::ranges::sort(places_, {}, target_of);
}

const Track& ClipCutter::track_at(const TrackPlace& place) const {
  return (place.layer == 0 ? clip_->tracks : clip_->layers[place.layer - 1].tracks)[place.position];
}

std::vector<ClipCutter::TrackPlace> ClipCutter::places_of(const RigSubset& kept) const {
  std::vector<TrackPlace> places;
  for (const bool of_parameter : {false, true}) {
    for (const std::uint32_t target : of_parameter ? kept.parameters : kept.nodes) {
      const std::pair key(of_parameter, target);
      std::copy(std::ranges::lower_bound(places_, key, {}, target_of),
                std::ranges::upper_bound(places_, key, {}, target_of), std::back_inserter(places));
    }
  }
  std::ranges::sort(places, {}, order_of);
  const auto is_same = [](const TrackPlace& a, const TrackPlace& b) { return order_of(a) == order_of(b); };
  places.erase(std::unique(places.begin(), places.end(), is_same), places.end());
  return places;
}

void ClipCutter::widen(RigSubset& kept) const {
  if (kept.parameters.empty()) return;
  for (const TrackPlace& place : places_of(kept)) {
    const Track& track = track_at(place);
    for (std::uint32_t i = 0; place.of_parameter && i < track.curve.width; ++i) {
      kept.parameters.push_back(track.target + i);
    }
  }
  kept.parameters.settle();
}

Clip ClipCutter::cut(const RigSubset& kept) const {
  Clip clip{static_cast<const ClipHeader&>(*clip_)};
  std::uint32_t layer = 0;
  for (const TrackPlace& place : places_of(kept)) {
    if (std::exchange(layer, place.layer) != place.layer) {
      const Layer& whole = clip_->layers[layer - 1];
      clip.layers.push_back({whole.blend, whole.weight, whole.multiplies_scale, whole.composes_rotation});
    }
    Track& track = (layer == 0 ? clip.tracks : clip.layers.back().tracks).emplace_back(track_at(place));
    track.target = (place.of_parameter ? kept.parameters : kept.nodes).in_cut(track.target);
  }
  return clip;
}

Rig cut_rig(const Rig& whole, const RigSubset& kept) {
  Rig rig{static_cast<const RigHeader&>(whole)};
  rig.constraints = whole.constraints;
  const auto renumber = [&](NodeId& node) { node = kept.nodes.in_cut(node); };
  for (const NodeId id : kept.nodes) {
    Node& node = rig.nodes.emplace_back(whole.nodes[id]);
    renumber(node.parent);
    if (node.pivots == no_id) continue;
    rig.pivots.push_back(whole.pivots[node.pivots]);
    node.pivots = static_cast<std::uint32_t>(rig.pivots.size() - 1);
  }
  for (const ParameterId id : kept.parameters) rig.parameters.push_back(whole.parameters[id]);
  for (const std::uint32_t id : kept.meshes) rig.meshes.push_back(whole.meshes[id]);
  for (const std::uint32_t id : kept.parts) rig.parts.push_back(cut_part(whole.parts[id], kept));
  for (const std::uint32_t id : kept.deformers) {
    Deformer& deformer = rig.deformers.emplace_back(whole.deformers[id]);
    deformer.amount = kept.parameters.in_cut(deformer.amount);
    renumber(deformer.node);
    renumber(deformer.pivot.node);
    renumber(deformer.follows.node);
    if (deformer.contact) renumber(deformer.contact->node);
  }
  for (const std::uint32_t id : kept.contacts) {
    renumber(rig.contacts.emplace_back(whole.contacts[id]).point.node);
  }
  return rig;
}

}  // namespace riglint
