#include "simulate/borrow/motion.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace riglint::borrow {
namespace {

ChannelSet channel_of(Property property) {
  switch (property) {
    case Property::scale:
    case Property::skew_deg:
    case Property::inherit: return {.size = true};
    case Property::rotation:
    case Property::euler_deg:
    case Property::pre_rotation_deg:
    case Property::post_rotation_deg: return {.turn = true};
    default: return {.place = true};
  }
}

/// Properties that are seldom keyed count as changed by any key that is not zero.
std::array<double, 4> rest_numbers(const Transform& rest, Property property) {
  switch (property) {
    case Property::translation: return {rest.translation.x, rest.translation.y, rest.translation.z};
    case Property::euler_deg: return {rest.euler_deg.x, rest.euler_deg.y, rest.euler_deg.z};
    case Property::scale: return {rest.scale.x, rest.scale.y, rest.scale.z};
    case Property::rotation: return {rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w};
    default: return {};
  }
}

void add_track(const Track& track, const Transform& rest, Motion& motion) {
  const std::array<double, 4> numbers = rest_numbers(rest, track.property);
  const double noise = track.property == Property::euler_deg ? 1e-2 : 1e-4;
  motion.keyed |= channel_of(track.property);
  for (std::size_t i = 0; i < track.curve.values.size(); ++i) {
    const double value = track.curve.values[i];
    const double at_rest = numbers[track.first_component + i % track.curve.width];
    if (std::abs(value - at_rest) > noise + 1e-4 * std::abs(at_rest)) {
      motion.changed |= channel_of(track.property);
    }
    if (track.property == Property::scale) {
      motion.largest_scale = std::max(motion.largest_scale, std::abs(value));
    }
  }
}

}  // namespace

std::vector<Motion> motions_in(const Rig& rig, std::span<const Clip> clips) {
  std::vector<Motion> motions(rig.nodes.size());
  for (const Clip& clip : clips) {
    for_each_track_list(clip, [&](const std::vector<Track>& tracks) {
      for (const Track& track : tracks) {
        if (track.property != Property::parameter) {
          add_track(track, rig.nodes[track.target].rest, motions[track.target]);
        }
      }
    });
  }
  return motions;
}

}  // namespace riglint::borrow
