#include "repair/proof/untouched.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "simulate/timeline.hpp"

namespace riglint {
namespace {

bool has_same_keys(const Curve& a, const Curve& b) {
  const auto numbers = [](const Handles& h) {
    return std::tie(h.out_time, h.out_value, h.in_time, h.in_value);
  };
  return std::tie(a.times_s, a.values, a.interpolation, a.segments, a.eases) ==
             std::tie(b.times_s, b.values, b.interpolation, b.segments, b.eases) &&
         std::ranges::equal(a.handles, b.handles, {}, numbers, numbers);
}

bool has_same_rest(const Node& a, const Node& b) {
  const auto numbers = [](const Node& node) {
    const Transform& rest = node.rest;
    return std::tie(rest.translation, rest.rotation, rest.euler_deg, rest.scale, rest.skew_deg, rest.inherit,
                    node.baked_axes);
  };
  return numbers(a) == numbers(b);
}

bool has_same_binding(const RigChange& change, std::uint32_t index) {
  const RigFacts& facts = change.before.facts();
  const Part& was = facts.rig().parts[index];
  const Part& now = change.after.rig().parts[change.same.parts[index]];
  if (change.same.nodes[was.node] != now.node || was.joints.size() > now.joints.size()) return false;
  const std::vector<std::uint32_t>& slots = facts.surface().meshes[was.mesh].used_joints;
  return was.joints.empty() ||
         (slots == change.after.surface().meshes[now.mesh].used_joints &&
          std::ranges::all_of(slots, [&](std::uint32_t slot) {
            return change.same.nodes[was.joints[slot - 1].node] == now.joints[slot - 1].node &&
                   was.joints[slot - 1].node_from_mesh == now.joints[slot - 1].node_from_mesh;
          }));
}

/// A track's property, its target in the old rig, and its first component.
using TrackKey = std::tuple<Property, std::uint32_t, std::uint32_t>;
using KeyedTracks = std::vector<std::pair<TrackKey, const Curve*>>;

/// Those that no repair owns. Layers are left out: no editor writes one.
template <typename OldTarget>
KeyedTracks unowned_tracks(const RigChange& change, const IslandOwners& owners, const Clip& clip,
                           std::size_t index, OldTarget old_target) {
  KeyedTracks tracks;
  for (const Track& track : clip.tracks) {
    const std::uint32_t target = old_target(track);
    const NodeId node =
        track.property != Property::parameter || target == no_id ? target : change.before.node_of(target);
    if (node != no_id && !owners.changer_of(node, index)) {
      tracks.push_back({{track.property, target, track.first_component}, &track.curve});
    }
  }
  std::ranges::stable_sort(tracks, {}, &KeyedTracks::value_type::first);
  return tracks;
}

}  // namespace

std::optional<std::string> object_to_structure(const RigChange& change) {
  const RigFacts& facts = change.before.facts();
  const Rig& before = facts.rig();
  const Rig& after = change.after.rig();
  const auto keeps_vertices = [&](std::uint32_t part) {
    return facts.surface().meshes[before.parts[part].mesh].vertex_count ==
           change.after.surface().meshes[after.parts[change.same.parts[part]].mesh].vertex_count;
  };
  if (!change.same.is_whole || before.clips.size() != after.clips.size() ||
      !std::ranges::all_of(facts.drawn_parts(), keeps_vertices)) {
    return "the result could not be compared with the original";
  }
  for (std::size_t i = 0; i < before.clips.size(); ++i) {
    const Clip& was = before.clips[i];
    const Clip& now = after.clips[i];
    if (std::abs(was.start_s - now.start_s) + std::abs(was.end_s - now.end_s) > key_rounding_s) {
      return fmt::format("it would change the length of {}", was.name);
    }
    // A glTF file states no rate, so new keys can change the one that is read from them.
    if (Timeline(was).size() != Timeline(now).size()) {
      return fmt::format("it would renumber the frames of {}", was.name);
    }
  }
  return std::nullopt;
}

std::optional<std::string> object_to_side_effects(const RigChange& change, const IslandOwners& owners) {
  const RigFacts& facts = change.before.facts();
  const Rig& before = facts.rig();
  const Rig& after = change.after.rig();
  const auto changes = [](const std::string& name) {
    return fmt::format("it would change {}, which needs no repair", name);
  };
  for (NodeId node = 0; node < before.nodes.size(); ++node) {
    if (!owners.changer_of(node, std::nullopt) &&
        !has_same_rest(before.nodes[node], after.nodes[change.same.nodes[node]])) {
      return changes(before.nodes[node].name);
    }
  }
  for (const Figure& figure : facts.figures().all) {
    if (owners.changer_of(figure.nodes.front(), std::nullopt)) continue;
    for (const std::uint32_t part : figure.parts) {
      if (!has_same_binding(change, part)) return changes(before.parts[part].name);
    }
  }
  std::vector<ParameterId> old_parameters(after.parameters.size(), no_id);
  for (ParameterId id = 0; id < before.parameters.size(); ++id) {
    if (change.same.parameters[id] != no_id) old_parameters[change.same.parameters[id]] = id;
  }
  for (std::size_t i = 0; i < before.clips.size(); ++i) {
    const KeyedTracks was =
        unowned_tracks(change, owners, before.clips[i], i, [](const Track& track) { return track.target; });
    const KeyedTracks now = unowned_tracks(change, owners, after.clips[i], i, [&](const Track& track) {
      return (track.property == Property::parameter ? old_parameters : change.same.nodes_back)[track.target];
    });
    const auto is_same = [](const auto& a, const auto& b) {
      return a.first == b.first && has_same_keys(*a.second, *b.second);
    };
    if (!std::ranges::equal(was, now, is_same)) return changes(before.clips[i].name);
  }
  return std::nullopt;
}

}  // namespace riglint
