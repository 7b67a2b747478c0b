#include "simulate/keys.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/rotation.hpp"

namespace riglint {
namespace {

Vec3& vector_of(const Rig& rig, Channels& values, Property property, NodeId node) {
  if (property == Property::translation) return values.nodes[node].translation;
  if (property == Property::euler_deg) return values.nodes[node].euler_deg;
  if (property == Property::scale) return values.nodes[node].scale;
  return pivot_named(values.pivots[rig.nodes[node].pivots], property);
}

/// The numbers that a track keys, for any property but `inherit`.
std::span<double> numbers_of(const Rig& rig, Channels& values, const Track& track) {
  double* first = nullptr;
  switch (track.property) {
    case Property::parameter: first = &values.parameters[track.target]; break;
    case Property::rotation: first = &values.nodes[track.target].rotation.x; break;
    case Property::skew_deg: first = &values.nodes[track.target].skew_deg.x; break;
    default: first = &vector_of(rig, values, track.property, track.target).x;
  }
  return {first + track.first_component, track.curve.width};
}

void apply_track(const Rig& rig, const Track& track, double time_s, Channels& values) {
  if (track.property != Property::inherit) {
    return evaluate(track.curve, time_s, numbers_of(rig, values, track));
  }
  Inherit& mode = values.nodes[track.target].inherit;
  auto number = static_cast<double>(mode);
  evaluate(track.curve, time_s, {&number, 1});
  mode = static_cast<Inherit>(std::clamp(number, 0.0, static_cast<double>(Inherit::heading_unmirrored)));
}

double signed_power(double base, double exponent) {
  return exponent == 0 ? 1 : std::copysign(std::pow(std::abs(base), exponent), base);
}

double blend_number(const Layer& layer, double below, double keyed, double weight, bool is_scale) {
  const bool adds = layer.blend == Layer::Blend::add;
  if (is_scale && layer.multiplies_scale) {
    return (adds ? below : signed_power(below, 1 - weight)) * signed_power(keyed, weight);
  }
  return (adds ? below : below * (1 - weight)) + keyed * weight;
}

/// Maya composes a layer's angles as XYZ whatever the node's order, and then reads the result in that order.
Vec3 blend_rotation(const Layer& layer, const Vec3& below_deg, const Vec3& keyed_deg, double weight) {
  const Mat3 below = rotation_from_euler(below_deg, EulerOrder::xyz);
  Mat3 change = rotation_from_euler(keyed_deg, EulerOrder::xyz);
  if (layer.blend == Layer::Blend::mix) change = glm::transpose(below) * change;
  const Quat weighted = slerp({1, 0, 0, 0}, quat_from_rotation(change), weight);
  // Two sets of angles give that turn, and they part ways in another order.
  const Vec3 plain_deg = (layer.blend == Layer::Blend::add ? 1 : 1 - weight) * below_deg + weight * keyed_deg;
  const Vec3 angles_deg = nearest_euler_deg(below * rotation_from_quat(weighted), EulerOrder::xyz, plain_deg);
  return angles_deg - 360.0 * glm::round(angles_deg / 360.0);
}

void apply_layer(const Rig& rig, const Layer& layer, double time_s, Channels& values) {
  double weight = 1;
  evaluate(layer.weight, time_s, {&weight, 1});
  weight = std::clamp(weight, 0.0, 1.0);
  const std::vector<Track>& tracks = layer.tracks;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Track& track = tracks[i];
    if (layer.blend == Layer::Blend::replace || track.property == Property::inherit ||
        track.curve.width > 3) {
      apply_track(rig, track, time_s, values);
    } else if (track.property == Property::euler_deg && layer.composes_rotation) {
      Vec3& angles_deg = values.nodes[track.target].euler_deg;
      const Vec3 below_deg = angles_deg;
      apply_track(rig, track, time_s, values);
      while (i + 1 < tracks.size() && tracks[i + 1].property == track.property &&
             tracks[i + 1].target == track.target) {
        apply_track(rig, tracks[++i], time_s, values);
      }
      angles_deg = blend_rotation(layer, below_deg, angles_deg, weight);
    } else {
      const std::span<double> numbers = numbers_of(rig, values, track);
      std::array<double, 3> keyed{};
      evaluate(track.curve, time_s, keyed);
      for (std::size_t c = 0; c < numbers.size(); ++c) {
        numbers[c] = blend_number(layer, numbers[c], keyed[c], weight, track.property == Property::scale);
      }
    }
  }
}

}  // namespace

Vec3& pivot_named(Pivots& pivots, Property property) {
  switch (property) {
    case Property::rotation_offset: return pivots.rotation_offset;
    case Property::rotation_pivot: return pivots.rotation_pivot;
    case Property::scaling_offset: return pivots.scaling_offset;
    case Property::scaling_pivot: return pivots.scaling_pivot;
    case Property::pre_rotation_deg: return pivots.pre_rotation_deg;
    default: return pivots.post_rotation_deg;
  }
}

void set_rest_values(const Rig& rig, Channels& values) {
  values.nodes.resize(rig.nodes.size());
  std::ranges::transform(rig.nodes, values.nodes.begin(), &Node::rest);
  values.pivots = rig.pivots;
  values.parameters.resize(rig.parameters.size());
  std::ranges::transform(rig.parameters, values.parameters.begin(), &Parameter::rest);
}

void apply_keys(const Rig& rig, const Clip& clip, double time_s, Channels& values) {
  if (clip.float32_times) time_s = static_cast<float>(std::clamp(time_s, -1e30, 1e30));
  for (const Track& track : clip.tracks) apply_track(rig, track, time_s, values);
  for (const Layer& layer : clip.layers) apply_layer(rig, layer, time_s, values);
}

std::map<NodeId, Vec3> keyed_scales(const Rig& rig, const Clip& clip, double time_s, Channels& scratch) {
  apply_keys(rig, clip, time_s, scratch);
  const auto for_each_track = [&](auto visit) {
    for_each_track_list(clip,
                        [&](const std::vector<Track>& tracks) { std::ranges::for_each(tracks, visit); });
  };
  std::map<NodeId, Vec3> scales;
  for_each_track([&](const Track& track) {
    if (track.property == Property::scale) scales[track.target] = scratch.nodes[track.target].scale;
  });
  for_each_track([&](const Track& track) {
    if (track.property == Property::parameter) {
      for (std::size_t p = track.target; p < track.target + track.curve.width; ++p) {
        scratch.parameters[p] = rig.parameters[p].rest;
      }
      return;
    }
    const Node& node = rig.nodes[track.target];
    scratch.nodes[track.target] = node.rest;
    if (node.pivots != no_id) scratch.pivots[node.pivots] = rig.pivots[node.pivots];
  });
  return scales;
}

}  // namespace riglint
