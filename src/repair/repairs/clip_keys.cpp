#include "repair/repairs/clip_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "measure/floor.hpp"
#include "rig/scale.hpp"
#include "simulate/keys.hpp"

namespace riglint {
namespace {

bool is_transform(Property property) {
  return property == Property::translation || property == Property::rotation ||
         property == Property::euler_deg || property == Property::scale;
}

double* first_number(Transform& values, Property property) {
  if (property == Property::rotation) return &values.rotation.x;
  if (property == Property::euler_deg) return &values.euler_deg.x;
  return property == Property::scale ? &values.scale.x : &values.translation.x;
}

}  // namespace

ClipKeys::ClipKeys(const Rig& rig, const Clip* clip) : rig_(rig), clip_(clip) {
  if (clip == nullptr) return;
  for (const Track& track : clip->tracks) {
    if (track.property != Property::parameter && track.property != Property::skew_deg) {
      by_node_[track.target].push_back(&track);
    }
  }
}

std::span<const Track* const> ClipKeys::tracks(NodeId node) const {
  const auto found = by_node_.find(node);
  return found == by_node_.end() ? std::span<const Track* const>() : found->second;
}

std::vector<const Track*> ClipKeys::tracks(NodeId node, Property property) const {
  const std::span<const Track* const> all = tracks(node);
  std::vector<const Track*> found(all.begin(), all.end());
  std::erase_if(found, [&](const Track* track) { return track->property != property; });
  return found;
}

Transform ClipKeys::at(NodeId node, double time_s) const {
  Transform values = rig_.nodes[node].rest;
  if (clip_ != nullptr && clip_->float32_times) time_s = static_cast<float>(time_s);
  for (const Track* track : tracks(node)) {
    // A borrowed clip brings its own file's way of inheriting.
    if (track->property == Property::inherit && track->curve.values.size() == 1) {
      values.inherit = static_cast<Inherit>(track->curve.values.front());
    }
    if (!is_transform(track->property)) continue;
    evaluate(track->curve, time_s,
             {first_number(values, track->property) + track->first_component, track->curve.width});
  }
  return values;
}

Pivots ClipKeys::pivots_at(NodeId node, double time_s) const {
  if (rig_.nodes[node].pivots == no_id) return {};
  Pivots pivots = rig_.pivots[rig_.nodes[node].pivots];
  for (const Track* track : tracks(node)) {
    if (is_transform(track->property) || track->property == Property::inherit) continue;
    evaluate(track->curve, time_s,
             {&pivot_named(pivots, track->property).x + track->first_component, track->curve.width});
  }
  return pivots;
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

Samples ClipKeys::samples_of(std::span<const NodeId> nodes) const {
  std::vector<const Track*> followed;
  for (const NodeId node : nodes) std::ranges::copy(tracks(node), std::back_inserter(followed));
  return {clip_, followed};
}

Samples ClipKeys::samples_of_all() const {
  std::vector<const Track*> followed;
  for (const Track& track : clip_->tracks) followed.push_back(&track);
  return {clip_, followed};
}

bool is_keyed_in_layer(const Clip& clip, NodeId node, Property property) {
  return std::ranges::any_of(clip.layers, [&](const Layer& layer) {
    const double neutral = property == Property::scale && layer.multiplies_scale ? 1 : 0;
    return std::ranges::any_of(layer.tracks, [&](const Track& track) {
      return track.target == node && track.property == property &&
             (layer.blend != Layer::Blend::add ||
              std::ranges::count(track.curve.values, neutral) != std::ssize(track.curve.values));
    });
  });
}

Vec3 joint_point(const Rig& rig, NodeId node) {
  return rig.nodes[node].pivots == no_id ? Vec3{0.0} : rig.pivots[rig.nodes[node].pivots].rotation_pivot;
}

Local rest_local(const Rig& rig, NodeId node) {
  const Node& own = rig.nodes[node];
  return unskewed_local(own, own.rest, own.pivots == no_id ? nullptr : &rig.pivots[own.pivots]);
}

double position_tolerance(const RigFacts& facts, const Pose& rest, NodeId node) {
  constexpr double unseen_share = 0.001;
  const NodeId parent = facts.rig().nodes[node].parent;
  const double parent_size = parent == no_id ? 1 : largest(column_lengths(rest.drawn(parent).linear));
  return unseen_share * height_at(facts, node) / (parent_size > 0 ? parent_size : 1);
}

Vec3 in_parent_space(const Rig& rig, const Pose& pose, NodeId node, const Vec3& move) {
  const NodeId parent = rig.nodes[node].parent;
  if (!is_finite(move)) return Vec3{0.0};
  if (parent == no_id) return move;
  const std::optional<Affine> parent_from_world = inverse(pose.nodes[parent].world);
  return parent_from_world ? parent_from_world->linear * move : Vec3{0.0};
}

double even_part(const Vec3& scale, int dimensions) {
  const double area = std::abs(scale.x * scale.y);
  const double size = dimensions == 2 ? std::sqrt(area) : std::cbrt(area * std::abs(scale.z));
  return size > 0 ? size : largest_size(scale, dimensions);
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

}  // namespace riglint
