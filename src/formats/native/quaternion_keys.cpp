#include "formats/native/quaternion_keys.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "support/capacity.hpp"

namespace riglint::native {
namespace {

/// Quaternions blend along the shorter arc and know no easing, so the angles are sampled between their keys.
/// A step is kept by one more sample at the last instant before each key.
std::vector<double> sample_times_s(const std::vector<Track>& tracks, double fps, double& key_values) {
  constexpr double samples_per_frame = 4;
  constexpr double most_between_keys = 1024;
  std::vector<double> keys_s;
  for (const Track& track : tracks) {
    keys_s.insert(keys_s.end(), track.curve.times_s.begin(), track.curve.times_s.end());
  }
  std::ranges::sort(keys_s);
  keys_s.erase(std::unique(keys_s.begin(), keys_s.end()), keys_s.end());

  std::vector<double> times_s{keys_s.front()};
  for (std::size_t i = 1; i < keys_s.size(); ++i) {
    const double frames = (keys_s[i] - keys_s[i - 1]) * fps;
    const double steps = std::clamp(std::round(frames * samples_per_frame), 1.0, most_between_keys);
    key_values += 4 * (steps + 1);
    capacity::require(key_values, capacity::key_values, "the rotation keys");
    for (int step = 1; step < steps; ++step) {
      times_s.push_back(std::lerp(keys_s[i - 1], keys_s[i], step / steps));
    }
    times_s.push_back(
        std::max(times_s.back(), std::nextafter(keys_s[i], std::numeric_limits<double>::lowest())));
    times_s.push_back(keys_s[i]);
  }
  return times_s;
}

Curve quaternion_curve(const Node& node, const std::vector<Track>& tracks, std::vector<double> times_s) {
  Curve curve{.width = 4, .times_s = std::move(times_s), .is_quaternion = true};
  Vec3 angles_deg = euler_deg_from_rotation(rotation_from_quat(node.rest.rotation), EulerOrder::xyz);
  for (const double time_s : curve.times_s) {
    for (const Track& track : tracks) {
      evaluate(track.curve, time_s, {&angles_deg.x + track.first_component, track.curve.width});
    }
    const Quat turn = quat_from_rotation(rotation_from_euler(angles_deg));
    curve.values.insert(curve.values.end(), {turn.x, turn.y, turn.z, turn.w});
  }
  return curve;
}

}  // namespace

void convert_to_quaternions(const Rig& rig, Clip& clip, double& key_values) {
  std::map<NodeId, std::vector<Track>> angles;
  std::vector<Track> tracks;
  for (Track& track : clip.tracks) {
    const bool converts = track.property == Property::euler_deg && !rig.nodes[track.target].euler_order;
    std::vector<Track>& destination = converts ? angles[track.target] : tracks;
    destination.push_back(std::move(track));
  }
  for (const auto& [node, own] : angles) {
    tracks.push_back(
        {.property = Property::rotation,
         .target = node,
         .curve = quaternion_curve(rig.nodes[node], own, sample_times_s(own, clip.fps, key_values)),
         .line = own.front().line});
  }
  clip.tracks = std::move(tracks);
}

}  // namespace riglint::native
