#include "simulate/godot/sample_times.hpp"

#include <algorithm>
#include <cmath>

#include "support/capacity.hpp"

namespace riglint::importer {
namespace {

/// A step becomes a ramp this long.
constexpr double step_s = 0.001;
/// The rate is halved until a segment has fewer samples.
constexpr int most_in_a_segment = 1024;

bool is_flat_after(const Curve& curve, std::size_t key) {
  for (std::size_t at = key * curve.width; at < (key + 1) * curve.width; ++at) {
    const double value = curve.values[at];
    if (curve.values[at + curve.width] != value) return false;
    if (is_cubic_after(curve, key) &&
        (curve.handles[at].out_value != value || curve.handles[at].in_value != value)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<double> even_times_s(const TimeSpan& span, double fps) {
  capacity::require((span.end_s - span.start_s) * fps, capacity::clip_frames, "Godot's import of a clip");
  std::vector<double> times_s{span.start_s};
  // Godot adds up the steps, and the rounding of that decides on which side of a stepped key a sample falls.
  while (times_s.back() < span.end_s) {
    const double next_s = times_s.back() + 1 / fps;
    times_s.push_back(next_s > times_s.back() ? std::min(next_s, span.end_s) : span.end_s);
  }
  return times_s;
}

void add_baked_times(const Curve& curve, bool is_bent, double fps, std::vector<double>& times_s) {
  times_s.insert(times_s.end(), curve.times_s.begin(), curve.times_s.end());
  for (std::size_t key = 0; key + 1 < curve.times_s.size(); ++key) {
    const double from_s = curve.times_s[key];
    const double to_s = curve.times_s[key + 1];
    if (to_s - from_s <= step_s || is_flat_after(curve, key)) continue;
    const Interpolation interpolation = interpolation_after(curve, key);
    if (interpolation == Interpolation::step || interpolation == Interpolation::step_next) {
      times_s.push_back(interpolation == Interpolation::step ? to_s - step_s : from_s + step_s);
    } else if (is_bent || interpolation == Interpolation::cubic) {
      const double frames = (to_s - from_s) * fps;
      const double stride = std::exp2(std::max(std::floor(std::log2(frames / most_in_a_segment)) + 1, 0.0));
      const double half_frame_s = 0.5 / fps;
      const double first = std::ceil((from_s + half_frame_s) * fps / stride) * stride;
      for (int i = 0; i < most_in_a_segment && (first + i * stride) / fps < to_s - half_frame_s; ++i) {
        times_s.push_back((first + i * stride) / fps);
      }
    }
  }
  capacity::require(static_cast<double>(times_s.size()), capacity::key_values, "Godot's import of a clip");
}

}  // namespace riglint::importer
