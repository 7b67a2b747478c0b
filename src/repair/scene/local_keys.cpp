#include "repair/scene/local_keys.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/timeline.hpp"

namespace riglint {
namespace {

bool holds_still(const Curve& curve) {
  constexpr double float_noise = 1e-5;
  for (std::size_t at = curve.width; at < curve.values.size(); ++at) {
    if (std::abs(curve.values[at] - curve.values[at % curve.width]) > float_noise) return false;
  }
  return true;
}

}  // namespace

std::vector<double> frame_times_s(const Rig& rig, const ShownClip& clip, double fps) {
  const Timeline timeline(rig.clips[clip.clip], fps);
  std::vector<double> times_s(clip.frames.size());
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    const int frame = std::max(clip.first_frame + static_cast<int>(i), timeline.frame(0));
    times_s[i] = timeline.time_s(timeline.index_or_last(frame));
  }
  return times_s;
}

Track local_track(const Rig& rig, NodeId node, Property property, std::span<const double> times_s,
                  std::span<const LocalValues> values) {
  const std::optional<EulerOrder> order = rig.nodes[node].euler_order;
  Track track{.property = property == Property::rotation && order ? Property::euler_deg : property,
              .target = node};
  Curve& curve = track.curve;
  curve.is_quaternion = track.property == Property::rotation;
  curve.width = curve.is_quaternion ? 4 : 3;
  curve.times_s.assign(times_s.begin(), times_s.end());
  // Each turn is written near the last, as no player unwraps angles and not all take the shorter arc.
  Transform last = rig.nodes[node].rest;
  for (const LocalValues& each : values) {
    Vec3 three = property == Property::scale ? each.scale : each.translation;
    if (curve.is_quaternion) {
      const Quat turn = quat_from_rotation(each.turn);
      last.rotation = glm::dot(turn, last.rotation) < 0 ? -turn : turn;
      three = {last.rotation.x, last.rotation.y, last.rotation.z};
    } else if (property == Property::rotation && order) {
      three = last.euler_deg = nearest_euler_deg(each.turn, *order, last.euler_deg);
    }
    curve.values.insert(curve.values.end(), {three.x, three.y, three.z});
    if (curve.is_quaternion) curve.values.push_back(last.rotation.w);
  }
  if (holds_still(curve)) {
    curve.times_s.resize(1);
    curve.values.resize(curve.width);
  }
  return track;
}

Edit local_rest(const Rig& rig, NodeId node, const LocalValues& values) {
  SetRest rest{.node = node, .translation = values.translation, .scale = values.scale};
  if (const std::optional<EulerOrder> order = rig.nodes[node].euler_order) {
    rest.euler_deg = nearest_euler_deg(values.turn, *order, rig.nodes[node].rest.euler_deg);
  } else {
    rest.rotation = quat_from_rotation(values.turn);
  }
  return {rest, ""};
}

}  // namespace riglint
