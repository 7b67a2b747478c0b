#include "simulate/godot/import.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "simulate/godot/clip_names.hpp"
#include "simulate/godot/import_clip.hpp"
#include "simulate/godot/keys.hpp"
#include "simulate/godot/sample_times.hpp"
#include "simulate/godot/transforms.hpp"
#include "simulate/hierarchy.hpp"
#include "simulate/keys.hpp"

namespace riglint {
namespace importer {
namespace {

bool goes_on(const Extrapolation& rule) {
  return rule.mode != Extrapolation::Mode::hold && rule.mode != Extrapolation::Mode::absent;
}

bool has_odd_rest(const Node& node) {
  const Vec3& scale = node.rest.scale;
  return node.baked_axes || std::min({scale.x, scale.y, scale.z}) <= 0;
}

/// As Godot takes a matrix apart: the turn by Gram-Schmidt from x, and the sign of the determinant on every
/// axis of the scale. So a matrix that flattens gives no scale and no turn.
Local taken_apart(Local local, const std::optional<Mat3>& baked_axes) {
  const Mat3 axes = scale_columns(local.turn * baked_axes.value_or(Mat3{1.0}), local.scale);
  const double sign = glm::sign(glm::determinant(axes));
  local.scale = sign * column_lengths(axes);
  local.turn = Mat3{1.0};
  if (sign == 0) return local;
  const Vec3 x = glm::normalize(axes[0]);
  const Vec3 y = glm::normalize(axes[1] - x * glm::dot(x, axes[1]));
  local.turn = {sign * x, sign * y, glm::cross(x, y)};
  return local;
}

/// The bones and keyed nodes whose rest values do not come through a matrix as they were.
std::vector<NodeId> nodes_with_other_rest(const Rig& rig, const Clip* clip) {
  if (std::ranges::none_of(rig.nodes, has_odd_rest)) return {};
  std::vector<bool> is_rebuilt = skin_bones(rig);
  if (clip != nullptr) {
    for_each_transform_track(*clip, [&](const Track& track) { is_rebuilt[track.target] = true; });
  }
  std::vector<NodeId> nodes;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (is_rebuilt[id] && has_odd_rest(rig.nodes[id])) nodes.push_back(id);
  }
  return nodes;
}

/// With the one clip, if any. Posing needs no geometry, but for a deformer that measures it.
Rig imported_rig(const Rig& rig, const Clip* clip, const ImportSteps& steps) {
  Rig imported{static_cast<const RigHeader&>(rig), rig.nodes, rig.pivots, rig.parameters};
  imported.constraints = rig.constraints;
  imported.deformers = rig.deformers;
  if (!rig.deformers.empty()) {
    imported.meshes = rig.meshes;
    imported.parts = rig.parts;
    imported.contacts = rig.contacts;
  }
  Channels at_rest;
  set_rest_values(rig, at_rest);
  const auto set_rest = [&](NodeId id, const Local& local) {
    Node& node = imported.nodes[id];
    node.euler_order.reset();
    node.pivots = no_id;
    // Vertices and children stay in the file's space for the node.
    if (const Vec3 origin = imported_origin(rig, id); origin != Vec3{0.0}) {
      node.pivots = static_cast<std::uint32_t>(imported.pivots.size());
      imported.pivots.push_back(
          {.rotation_offset = -origin, .rotation_pivot = origin, .scaling_pivot = origin});
    }
    node.rest.translation = local.origin;
    node.rest.rotation = quat_from_rotation(local.turn);
    node.rest.scale = local.scale;
  };
  if (clip != nullptr) {
    imported.clips.push_back(import_clip(rig, *clip, steps, at_rest));
    std::set<NodeId> baked;
    for_each_transform_track(*clip, [&](const Track& track) {
      const Node& node = rig.nodes[track.target];
      if ((node.euler_order || node.pivots != no_id) && baked.insert(track.target).second) {
        set_rest(track.target, imported_local(rig, at_rest, track.target));
      }
    });
  }
  if (!steps.quirks.contains(ImportQuirk::rest_pose)) return imported;
  for (const NodeId id : nodes_with_other_rest(rig, clip)) {
    set_rest(id, taken_apart(imported_local(rig, at_rest, id), rig.nodes[id].baked_axes));
    imported.nodes[id].baked_axes.reset();
  }
  return imported;
}

/// Whether a track ever leaves the rest value, by more than Godot takes for equal.
bool leaves_rest(const Rig& rig, const Track& track) {
  const Node& node = rig.nodes[track.target];
  if (has_odd_rest(node)) return true;
  const double* rest = track.property == Property::translation ? &node.rest.translation.x
                       : track.property == Property::rotation  ? &node.rest.rotation.x
                       : track.property == Property::euler_deg ? &node.rest.euler_deg.x
                       : track.property == Property::scale     ? &node.rest.scale.x
                                                               : nullptr;
  for (std::size_t at = 0; rest != nullptr && at < track.curve.values.size(); ++at) {
    const double still = rest[track.first_component + at % track.curve.width];
    if (std::abs(track.curve.values[at] - still) >= 1e-5 * std::max(std::abs(still), 1.0)) return true;
  }
  return rest == nullptr;
}

/// Adds the node of each track that the importer keeps, in this way.
void add_tracked_nodes(const Rig& rig, const Clip& clip, Tracks way, std::set<NodeId>& nodes) {
  const ImportSettings* settings = rig.document_of(clip.place).import_settings.get();
  if (settings == nullptr || clip.mixed_from) return;
  for_each_transform_track(clip, [&](const Track& track) {
    if (settings->tracks_of(channel_of(track.property)) == way &&
        (!settings->removes_still_tracks || leaves_rest(rig, track))) {
      nodes.insert(track.target);
    }
  });
}

}  // namespace
}  // namespace importer

const ImportSettings* import_settings_for(const Rig& rig, const Clip* clip) {
  if (clip == nullptr) return rig.documents.front().import_settings.get();
  const ImportSettings* settings = rig.document_of(clip->place).import_settings.get();
  return settings != nullptr && settings->imports_clips && !clip->mixed_from ? settings : nullptr;
}

TimeSpan imported_span(const Clip& clip, const ImportSettings& settings) {
  if (!settings.trims) return {0, std::max(clip.end_s, 0.0)};
  if (settings.is_fbx) return {clip.start_s, clip.end_s};
  double start_s = first_key_s(clip);
  for (const Track& track : clip.tracks) {
    if (track.keyed_so_far) start_s = std::min(start_s, track.keyed_so_far->start_s);
  }
  return {start_s, clip.end_s};
}

std::set<ImportQuirk> quirks_in(const Rig& rig, const Clip* clip) {
  using namespace importer;
  std::set<ImportQuirk> quirks;
  if (!nodes_with_other_rest(rig, clip).empty()) quirks.insert(ImportQuirk::rest_pose);
  if (clip == nullptr) return quirks;
  const ImportSettings& settings = *import_settings_for(rig, clip);
  const TimeSpan whole = imported_span(*clip, settings);
  const bool loops = loops_in_godot(clip->name_in_file(), settings);
  for_each_track_list(*clip, [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      const Curve& curve = track.curve;
      const bool is_transform = is_of_a_transform(track);
      if (is_transform && settings.tracks_of(channel_of(track.property)) == Tracks::dropped) {
        quirks.insert(ImportQuirk::dropped_tracks);
      }
      if (curve.times_s.size() < 2) continue;
      const bool is_resampled = is_transform && !settings.is_fbx;
      const TimeSpan own = is_resampled ? track.keyed_so_far.value_or(whole)
                                        : TimeSpan{curve.times_s.front(), curve.times_s.back()};
      const bool starts_late = own.start_s > whole.start_s + time_slack_s(whole.start_s);
      const bool ends_early = own.end_s < whole.end_s - time_slack_s(whole.end_s);
      if (loops && (ends_early || (starts_late && !is_resampled))) quirks.insert(ImportQuirk::loop_blend);
      if ((starts_late && goes_on(curve.before)) || (ends_early && goes_on(curve.after))) {
        quirks.insert(ImportQuirk::extrapolation);
      }
      if (is_resampled && settings.trims && starts_late) quirks.insert(ImportQuirk::trimming);
      if (is_resampled && curve.is_quaternion && curve.interpolation == Interpolation::cubic) {
        quirks.insert(ImportQuirk::tangents);
      }
    }
  });
  return quirks;
}

ImportedPlayer::ImportedPlayer(const Rig& rig, const Clip* clip, const ImportSteps& steps, PoseRules rules)
    : imported_(std::make_shared<const Rig>(importer::imported_rig(rig, clip, steps))),
      player_(*imported_, clip != nullptr ? &imported_->clips.front() : nullptr, std::move(rules)) {}

ImportedPlayer::ImportedPlayer(const Rig& rig, const Clip* clip, PoseRules rules)
    : ImportedPlayer(rig, clip, {.quirks = quirks_in(rig, clip), .optimises = true}, std::move(rules)) {}

ImportedTracks::ImportedTracks(const Rig& rig) : rig_(rig), in_every_clip_(rig.documents.size()) {
  for (const Clip& clip : rig.clips) {
    importer::add_tracked_nodes(rig, clip, ImportSettings::Tracks::in_every_clip,
                                in_every_clip_[clip.place.document]);
  }
}

std::set<NodeId> ImportedTracks::nodes_of(const Clip& clip) const {
  std::set<NodeId> nodes = in_every_clip_[clip.place.document];
  importer::add_tracked_nodes(rig_, clip, ImportSettings::Tracks::where_present, nodes);
  return nodes;
}

}  // namespace riglint
