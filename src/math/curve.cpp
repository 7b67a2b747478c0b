#include "math/curve.hpp"

#include <algorithm>
#include <cmath>

#include "math/rotation.hpp"

namespace riglint {
namespace {

using Mode = Extrapolation::Mode;

double bezier(double p0, double p1, double p2, double p3, double t) {
  const double u = 1 - t;
  return u * u * u * p0 + 3 * u * t * (u * p1 + t * p2) + t * t * t * p3;
}

double cubic_value(double from, double to, const Handles& handles, double share) {
  double parameter = share;
  if (std::abs(handles.out_time - 1.0 / 3) + std::abs(handles.in_time - 2.0 / 3) > 1e-9) {
    double low = 0;
    double high = 1;
    for (int step = 0; step < 40; ++step) {
      parameter = (low + high) / 2;
      (bezier(0, handles.out_time, handles.in_time, 1, parameter) < share ? low : high) = parameter;
    }
  }
  return bezier(from, handles.out_value, handles.in_value, to, parameter);
}

double eased(double share, double power) {
  if (power >= 1) return std::pow(share, power);
  if (power > 0) return 1 - std::pow(1 - share, 1 / power);
  if (power == 0) return 0;
  return share < 0.5 ? std::pow(2 * share, -power) / 2 : 1 - std::pow(2 - 2 * share, -power) / 2;
}

/// The last key at or before a time within the keys.
std::size_t key_at(const std::vector<double>& times_s, double time_s) {
  // Exporters mostly bake evenly spaced keys, for which the first guess is right.
  const std::size_t last = times_s.size() - 1;
  if (time_s >= times_s[last]) return last;
  const double place = (time_s - times_s[0]) / (times_s[last] - times_s[0]) * static_cast<double>(last);
  const std::size_t guess = place > 0 ? std::min(static_cast<std::size_t>(place + 1e-3), last - 1) : 0;
  if (times_s[guess] <= time_s && time_s < times_s[guess + 1]) return guess;
  return std::max<std::size_t>(std::ranges::upper_bound(times_s, time_s) - times_s.begin(), 1) - 1;
}

void evaluate_within(const Curve& curve, double time_s, std::span<double> out) {
  const std::size_t key = key_at(curve.times_s, time_s);
  const std::size_t width = curve.width;
  const double* from = &curve.values[key * width];
  const bool on_key = key + 1 == curve.times_s.size() || time_s <= curve.times_s[key];
  const Interpolation interpolation = on_key ? Interpolation::step : interpolation_after(curve, key);
  if (interpolation == Interpolation::step || interpolation == Interpolation::step_next) {
    const double* held = interpolation == Interpolation::step ? from : from + width;
    for (std::size_t i = 0; i < width; ++i) out[i] = held[i];
    return;
  }
  const double* to = from + width;
  double share = (time_s - curve.times_s[key]) / (curve.times_s[key + 1] - curve.times_s[key]);
  if (!curve.eases.empty()) share = eased(share, curve.eases[key]);
  if (interpolation == Interpolation::cubic) {
    for (std::size_t i = 0; i < width; ++i) {
      out[i] = cubic_value(from[i], to[i], curve.handles[key * width + i], share);
    }
  } else if (curve.is_quaternion) {
    const Quat q = slerp({from[3], from[0], from[1], from[2]}, {to[3], to[0], to[1], to[2]}, share);
    out[0] = q.x;
    out[1] = q.y;
    out[2] = q.z;
    out[3] = q.w;
  } else {
    for (std::size_t i = 0; i < width; ++i) out[i] = from[i] + (to[i] - from[i]) * share;
  }
}

/// Per second, at the first or the last key.
double end_slope(const Curve& curve, std::size_t component, bool at_last) {
  const std::size_t key = at_last ? curve.times_s.size() - 2 : 0;
  const std::size_t at = key * curve.width + component;
  const double length_s = curve.times_s[key + 1] - curve.times_s[key];
  const double from = curve.values[at];
  const double to = curve.values[at + curve.width];
  double rise = 0;
  double run_s = length_s;
  if (interpolation_after(curve, key) == Interpolation::linear) rise = to - from;
  if (interpolation_after(curve, key) == Interpolation::cubic) {
    const Handles& handles = curve.handles[at];
    rise = at_last ? to - handles.in_value : handles.out_value - from;
    run_s *= at_last ? 1 - handles.in_time : handles.out_time;
  }
  return run_s > 0 ? rise / run_s : 0;
}

void evaluate_outside(const Curve& curve, double time_s, std::span<double> out) {
  const bool late = time_s > curve.times_s.back();
  const Extrapolation& rule = late ? curve.after : curve.before;
  const double near_s = late ? curve.times_s.back() : curve.times_s.front();
  const double far_s = late ? curve.times_s.front() : curve.times_s.back();
  if (rule.mode == Mode::absent) return;
  if (rule.mode == Mode::hold || near_s == far_s || (rule.mode != Mode::slope && rule.copies == 0)) {
    return evaluate_within(curve, near_s, out);
  }
  if (rule.mode == Mode::slope) {
    evaluate_within(curve, near_s, out);
    for (std::size_t i = 0; i < curve.width; ++i) out[i] += end_slope(curve, i, late) * (time_s - near_s);
    return;
  }
  // A time on a boundary starts the farther copy, whichever way rounding took it.
  const double distance = (time_s - near_s) / (near_s - far_s);
  double copy = std::floor(distance + 1e-9);
  double share = std::max(distance - copy, 0.0);
  if (rule.copies > 0 && copy >= rule.copies) {
    copy = rule.copies - 1;
    share = 1;
  }
  if (rule.mode == Mode::mirror && std::fmod(copy, 2) == 0) share = 1 - share;
  evaluate_within(curve, std::lerp(far_s, near_s, share), out);
  if (rule.mode != Mode::accumulate) return;
  for (std::size_t i = 0; i < curve.width; ++i) {
    const double rise = curve.values[curve.values.size() - curve.width + i] - curve.values[i];
    out[i] += (late ? rise : -rise) * (copy + 1);
  }
}

}  // namespace

Curve constant_curve(std::vector<double> value) {
  const std::size_t width = value.size();
  return {.width = width, .times_s = {0}, .values = std::move(value)};
}

Curve single_component(const Curve& curve, std::size_t component) {
  Curve single{.times_s = curve.times_s,
               .interpolation = curve.interpolation,
               .segments = curve.segments,
               .before = curve.before,
               .after = curve.after};
  for (std::size_t i = component; i < curve.values.size(); i += curve.width) {
    single.values.push_back(curve.values[i]);
    if (!curve.handles.empty()) single.handles.push_back(curve.handles[i]);
  }
  return single;
}

void evaluate(const Curve& curve, double time_s, std::span<double> out) {
  if (time_s < curve.times_s.front() || time_s > curve.times_s.back()) {
    return evaluate_outside(curve, time_s, out);
  }
  evaluate_within(curve, time_s, out);
}

}  // namespace riglint
