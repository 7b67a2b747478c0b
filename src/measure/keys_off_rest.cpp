#include "measure/keys_off_rest.hpp"

#include <algorithm>
#include <cmath>

#include "rig/scale.hpp"

namespace riglint {
namespace {

/// Exporters round positions and turns, as a share of their size or of 1.
constexpr double key_rounding_share = 1e-4;

/// Whether `is_off(component, value)` holds for any key or handle.
template <typename IsOff>
bool any_value(const Curve& curve, IsOff is_off) {
  for (std::size_t i = 0; i < curve.values.size(); ++i) {
    const std::size_t component = i % curve.width;
    if (is_off(component, curve.values[i])) return true;
    if (is_cubic_after(curve, i / curve.width) &&
        (is_off(component, curve.handles[i].out_value) || is_off(component, curve.handles[i].in_value))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool leaves_rest(const Rig& rig, const Track& track) {
  const Node& node = rig.nodes[track.target];
  const auto leaves = [&](const auto& rest, double sign = 1) {
    const double noise = key_rounding_share * std::max(1.0, glm::length(rest));
    return any_value(track.curve, [&](std::size_t component, double value) {
      return std::abs(sign * value - rest[static_cast<int>(track.first_component + component)]) > noise;
    });
  };
  switch (track.property) {
    case Property::translation: return leaves(node.rest.translation);
    case Property::euler_deg: return leaves(node.rest.euler_deg);
    case Property::rotation: return leaves(node.rest.rotation) && leaves(node.rest.rotation, -1);
    case Property::scale:
      return any_value(track.curve, [&](std::size_t component, double value) {
        const double rest = node.rest_scale()[static_cast<int>(track.first_component + component)];
        return is_off_rest(value, rest) || value * rest < 0;  // between opposite signs it passes through zero
      });
    default: return true;
  }
}

bool spins(const Rig& rig, const Track& track) {
  constexpr double half_turn_deg = 180 * (1 - key_rounding_share);
  const Curve& curve = track.curve;
  const std::size_t about_z = 2 - track.first_component;
  if (rig.dimensions != 2 || track.property != Property::euler_deg || about_z >= curve.width) return false;
  double turned_deg = 0;
  double least_deg = 0;
  double most_deg = 0;
  for (std::size_t key = 0; key + 1 < curve.times_s.size(); ++key) {
    double step_deg =
        curve.values[(key + 1) * curve.width + about_z] - curve.values[key * curve.width + about_z];
    const Interpolation way = interpolation_after(curve, key);
    if (way == Interpolation::step || way == Interpolation::step_next ||
        curve.times_s[key] == curve.times_s[key + 1]) {
      step_deg = std::remainder(step_deg, 360);
      if (std::abs(step_deg) >= half_turn_deg) continue;
    }
    turned_deg += step_deg;
    least_deg = std::min(least_deg, turned_deg);
    most_deg = std::max(most_deg, turned_deg);
  }
  return most_deg - least_deg >= half_turn_deg;
}

void mark_parameters_off_rest(const Rig& rig, const Clip& clip, std::vector<bool>& marked) {
  for_each_track_list(clip, [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      if (track.property != Property::parameter) continue;
      any_value(track.curve, [&](std::size_t component, double value) {
        const std::size_t parameter = track.target + component;
        if (std::abs(value - rig.parameters[parameter].rest) > rest_weight_noise) marked[parameter] = true;
        return false;
      });
    }
  });
}

}  // namespace riglint
