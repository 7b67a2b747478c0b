#include "measure/euler_wraps.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

/// Speeds within this factor of each other belong to one movement.
constexpr double like_speed_ratio = 4;

/// One component of a curve. A step is the way from a key to the next.
class AngleKeys {
 public:
  AngleKeys(const Curve& curve, std::size_t component) : curve_(curve), component_(component) {}

  [[nodiscard]] std::size_t steps() const { return curve_.times_s.size() - 1; }
  [[nodiscard]] double change_deg(std::size_t step) const { return at(step + 1) - at(step); }
  [[nodiscard]] bool is_about_a_turn(std::size_t step) const {
    return std::abs(std::abs(change_deg(step)) - 360) <= 360 - least_wrap_deg;
  }

  /// The steps from `first` up to `end` are each about a turn, and the ones beside them are not.
  [[nodiscard]] bool wraps(std::size_t step, std::size_t first, std::size_t end) const {
    const double before = first > 0 ? speed(first - 1) : 0;
    const double after = end < steps() ? speed(end) : 0;
    const double fastest = std::max(std::abs(before), std::abs(after));
    const double short_way = std::remainder(change_deg(step), 360) / length_s(step);
    if (!(std::abs(speed(step)) > like_speed_ratio * fastest &&
          std::abs(short_way) < like_speed_ratio * fastest)) {
      return false;
    }
    // An angle that sways about the cut crosses it and comes straight back.
    if (end - first > 1) return straddles_cut(step) && short_way != 0;
    if (before * short_way > 0 && after * short_way > 0) {
      return like_speed_ratio * std::abs(short_way) > std::min(std::abs(before), std::abs(after));
    }
    return straddles_cut(step) && (before * short_way > 0 || after * short_way > 0);
  }

 private:
  [[nodiscard]] double at(std::size_t key) const { return curve_.values[key * curve_.width + component_]; }
  [[nodiscard]] double length_s(std::size_t step) const {
    return curve_.times_s[step + 1] - curve_.times_s[step];
  }
  [[nodiscard]] double speed(std::size_t step) const {
    return length_s(step) > 0 ? change_deg(step) / length_s(step) : 0;
  }

  /// Programs keep an angle within ±180°, or within 0° to 360°. A spin is keyed from 0° or to 360° itself.
  [[nodiscard]] bool straddles_cut(std::size_t step) const {
    const double low = std::min(at(step), at(step + 1));
    const double high = std::max(at(step), at(step + 1));
    return (low >= -180 && high <= 180) || (low > 0 && high < 360);
  }

  const Curve& curve_;
  std::size_t component_;
};

}  // namespace

std::vector<EulerWrap> find_wraps(const Track& track) {
  std::vector<EulerWrap> wraps;
  if (track.property != Property::euler_deg) return wraps;
  for (std::size_t component = 0; component < track.curve.width; ++component) {
    const AngleKeys keys(track.curve, component);
    for (std::size_t first = 0, end = 0; first < keys.steps(); first = ++end) {
      while (end < keys.steps() && keys.is_about_a_turn(end)) ++end;
      for (std::size_t step = first; step < end; ++step) {
        const Interpolation way = interpolation_after(track.curve, step);
        if ((way == Interpolation::linear || way == Interpolation::cubic) && keys.wraps(step, first, end)) {
          wraps.push_back({step, component, keys.change_deg(step)});
        }
      }
    }
  }
  return wraps;
}

Track unwrapped(Track track, const std::vector<EulerWrap>& wraps) {
  Curve& curve = track.curve;
  std::vector<double> shifts_deg(curve.values.size());
  for (const EulerWrap& wrap : wraps) {
    shifts_deg[(wrap.key + 1) * curve.width + wrap.component] = -std::copysign(360.0, wrap.swing_deg);
  }
  for (std::size_t at = curve.width; at < curve.values.size(); ++at) {
    shifts_deg[at] += shifts_deg[at - curve.width];
    curve.values[at] += shifts_deg[at];
    if (curve.handles.empty()) continue;
    curve.handles[at].out_value += shifts_deg[at];
    curve.handles[at].in_value += shifts_deg[at];
  }
  for (const EulerWrap& wrap : wraps) {
    const std::size_t at = wrap.key * curve.width + wrap.component;
    if (!curve.handles.empty()) {
      curve.handles[at] = straight_handles(curve.values[at], curve.values[at + curve.width]);
    }
  }
  return track;
}

}  // namespace riglint
