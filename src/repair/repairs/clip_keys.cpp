#include "repair/repairs/clip_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "rig/scale.hpp"
#include "simulate/timeline.hpp"

namespace riglint {
namespace {

/// A linear track makes a jump in this time. Frame rates are inferred without keys that lie so near.
constexpr double jump_s = 1e-4;
/// A frame this near a key is that key, rounded.
constexpr double same_frame_share = 0.05;
/// Keys less than this many frames apart are one to a frame already, though perhaps shifted in time.
constexpr double least_filled_frames = 1.5;

bool is_transform(Property property) {
  return property == Property::translation || property == Property::rotation ||
         property == Property::euler_deg || property == Property::scale;
}

double* first_number(Transform& values, Property property) {
  if (property == Property::rotation) return &values.rotation.x;
  if (property == Property::euler_deg) return &values.euler_deg.x;
  return property == Property::scale ? &values.scale.x : &values.translation.x;
}

bool jumps_at(const Curve& curve, std::size_t key) {
  if (key == 0) return curve.before.mode == Extrapolation::Mode::absent;
  const Interpolation into = interpolation_after(curve, key - 1);
  const double* value = &curve.values[key * curve.width];
  return (into == Interpolation::step || curve.times_s[key - 1] == curve.times_s[key]) &&
         !std::equal(value - curve.width, value, value);
}

void sort_times(const Clip& clip, std::vector<double>& times_s) {
  for (double& time_s : times_s) {
    if (clip.float32_times) time_s = static_cast<float>(time_s);
  }
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
}

std::vector<double> frames_between(const Clip& clip, std::span<const double> keys_s) {
  const Timeline timeline(clip);
  std::vector<double> frames_s;
  for (std::size_t index = 0; index < timeline.size(); ++index) {
    const double time_s = timeline.time_s(index);
    const auto next = std::ranges::lower_bound(keys_s, time_s);
    if (next == keys_s.begin() || next == keys_s.end()) continue;
    const double before = (time_s - *(next - 1)) * clip.fps;
    const double after = (*next - time_s) * clip.fps;
    if (std::min(before, after) > same_frame_share && before + after > least_filled_frames) {
      frames_s.push_back(time_s);
    }
  }
  return frames_s;
}

}  // namespace

ClipKeys::ClipKeys(const Rig& rig, const Clip* clip) : rig_(rig), clip_(clip), by_node_(rig.nodes.size()) {
  if (clip == nullptr) return;
  for (const Track& track : clip->tracks) {
    if (is_transform(track.property)) by_node_[track.target].push_back(&track);
  }
}

std::vector<const Track*> ClipKeys::tracks(NodeId node, Property property) const {
  std::vector<const Track*> found = by_node_[node];
  std::erase_if(found, [&](const Track* track) { return track->property != property; });
  return found;
}

Transform ClipKeys::at(NodeId node, double time_s) const {
  Transform values = rig_.nodes[node].rest;
  if (clip_ != nullptr && clip_->float32_times) time_s = static_cast<float>(time_s);
  for (const Track* track : by_node_[node]) {
    evaluate(track->curve, time_s,
             {first_number(values, track->property) + track->first_component, track->curve.width});
  }
  return values;
}

bool ClipKeys::is_uneven(NodeId node) const {
  const auto is_uneven_at = [&](double time_s) { return !is_even(at(node, time_s).scale, rig_.dimensions); };
  if (rig_.nodes[node].baked_axes || is_uneven_at(clip_ != nullptr ? clip_->start_s : 0)) return true;
  for (const Track* track : tracks(node, Property::scale)) {
    const std::vector<double>& times_s = track->curve.times_s;
    for (std::size_t key = 0; key < times_s.size(); ++key) {
      const bool may_swing = key > 0 && !track->curve.handles.empty();
      if (is_uneven_at(times_s[key]) ||
          (may_swing && is_uneven_at(std::lerp(times_s[key - 1], times_s[key], 1.0 / 3)))) {
        return true;
      }
    }
  }
  return false;
}

std::vector<double> ClipKeys::sample_times_s(std::span<const NodeId> nodes) const {
  if (clip_ == nullptr) return {0};
  std::vector<double> times_s;
  std::vector<double> jumps_s;
  for (const NodeId node : nodes) {
    for (const Track* track : by_node_[node]) {
      const Curve& curve = track->curve;
      times_s.insert(times_s.end(), curve.times_s.begin(), curve.times_s.end());
      for (std::size_t key = 0; key < curve.times_s.size(); ++key) {
        if (jumps_at(curve, key) && curve.times_s[key] - jump_s > clip_->start_s) {
          jumps_s.push_back(curve.times_s[key] - jump_s);
        }
      }
    }
  }
  // Where the rate is inferred, a key before the first would be evidence that the file never gave.
  if (times_s.empty() || !clip_->float32_times) times_s.push_back(clip_->start_s);
  times_s.push_back(clip_->end_s);
  sort_times(*clip_, times_s);
  const std::vector<double> frames_s = frames_between(*clip_, times_s);
  times_s.insert(times_s.end(), frames_s.begin(), frames_s.end());
  times_s.insert(times_s.end(), jumps_s.begin(), jumps_s.end());
  sort_times(*clip_, times_s);
  return times_s;
}

double even_part(const Vec3& scale) {
  const double volume = std::abs(scale.x * scale.y * scale.z);
  return volume > 0 ? std::cbrt(volume) : largest_size(scale, 3);
}

std::vector<NodeId> subtree(const Rig& rig, NodeId top) {
  const std::vector<bool> is_under = nodes_within(rig, top);
  std::vector<NodeId> nodes;
  for (NodeId node = top; node < rig.nodes.size(); ++node) {
    if (is_under[node]) nodes.push_back(node);
  }
  return nodes;
}

std::vector<std::size_t> all_clips(const Rig& rig) {
  std::vector<std::size_t> clips(rig.clips.size());
  std::iota(clips.begin(), clips.end(), 0);
  return clips;
}

Track linear_track(Property property, NodeId node, std::span<const double> times_s,
                   std::span<const Vec3> values, int width) {
  const bool is_constant = std::ranges::all_of(values, [&](const Vec3& value) { return value == values[0]; });
  Track track{.property = property, .target = node, .curve = {.width = static_cast<std::size_t>(width)}};
  for (std::size_t key = 0; key < (is_constant ? 1 : values.size()); ++key) {
    track.curve.times_s.push_back(times_s[key]);
    for (int axis = 0; axis < width; ++axis) track.curve.values.push_back(values[key][axis]);
  }
  return track;
}

Track rest_track(Property property, NodeId node, Transform rest, int dimensions) {
  const bool is_rotation = property == Property::rotation;
  const double* first = first_number(rest, property);
  Track track{.property = property,
              .target = node,
              .curve = constant_curve({first, first + (is_rotation ? 4 : dimensions)})};
  track.curve.is_quaternion = is_rotation;
  return track;
}

Track scaled_track(Track track, const std::function<Vec3(double time_s)>& factor_at) {
  Curve& curve = track.curve;
  const std::vector<double> old = curve.values;
  std::vector<double> factors;
  for (const double time_s : curve.times_s) {
    const Vec3 factor = factor_at(time_s);
    for (std::size_t c = 0; c < curve.width; ++c) {
      factors.push_back(factor[static_cast<int>(track.first_component + c)]);
    }
  }
  for (std::size_t at = 0; at < old.size(); ++at) curve.values[at] *= factors[at];
  for (std::size_t from = 0; from + curve.width < curve.handles.size(); ++from) {
    const std::size_t to = from + curve.width;
    Handles& handles = curve.handles[from];
    const double out_share = (handles.out_value - old[from]) / (old[to] - old[from]);
    const double in_share = (handles.in_value - old[from]) / (old[to] - old[from]);
    const auto is_between = [](double share) { return std::abs(share - 0.5) <= 0.5 + 1e-9; };
    const bool is_easing = is_between(out_share) && is_between(in_share);
    handles.out_value = is_easing ? std::lerp(curve.values[from], curve.values[to], out_share)
                                  : handles.out_value * factors[from];
    handles.in_value = is_easing ? std::lerp(curve.values[from], curve.values[to], in_share)
                                 : handles.in_value * factors[to];
  }
  return track;
}

Edit track_edit(const Rig& rig, std::size_t clip, Track track, std::string_view verb,
                std::string_view node_name) {
  const std::string_view noun = track.property == Property::scale         ? "scale"
                                : track.property == Property::translation ? "position"
                                                                          : "rotation";
  return {SetTrack{clip, std::move(track)},
          fmt::format("{} the {} of {} in {}", verb, noun, node_name, rig.clips[clip].name)};
}

void add_rest_key(const Rig& rig, std::size_t clip, Track track, std::string_view node_name,
                  std::vector<Edit>& edits) {
  const std::vector<Track>& tracks = rig.clips[clip].tracks;
  if (tracks.empty()) return;
  const auto first_s = [](const Track& each) { return each.curve.times_s.front(); };
  track.curve.times_s = {first_s(*std::ranges::min_element(tracks, {}, first_s))};
  edits.push_back(track_edit(rig, clip, std::move(track), "add a rest key to", node_name));
}

std::string leaf_name(const Rig& rig, NodeId node) {
  const std::string& parent = rig.nodes[node].name;
  // Namesakes may each get a leaf in one list of edits.
  const bool is_unique = std::ranges::count(rig.nodes, parent, &Node::name) == 1;
  std::string name = parent + "_scale" + (is_unique ? "" : std::to_string(rig.nodes[node].file_index));
  while (std::ranges::count(rig.nodes, name, &Node::name) > 0) name += '_';
  return name;
}

}  // namespace riglint
