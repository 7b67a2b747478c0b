#include "simulate/godot/keys.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace riglint::importer {
namespace {

using Kind = KeyTrack::Kind;

constexpr float near_one = 1e-5F;

float length(const Value& value) { return std::sqrt(dot(value, value)); }

float angle_of(float cosine) { return static_cast<float>(std::acos(std::clamp<double>(cosine, -1, 1))); }

Value product(const Value& a, const Value& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
          a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// Of a * b * a⁻¹. That is not the turn from a to b, but it is what Godot compares.
Value axis_between(const Value& a, const Value& b) {
  const Value turn = product(product(a, b), {-a.x, -a.y, -a.z, a.w});
  const Value axis{turn.x, turn.y, turn.z, 0};
  return std::abs(turn.w) > 1 - near_one ? axis : axis * (1 / std::sqrt(1 - turn.w * turn.w));
}

/// Whether `b` goes, with `a` the last key kept and `c` the next.
bool is_dropped(const KeyTrack& track, const Key& a, const Key& b, const Key& c,
                const OptimiserLimits& limits) {
  const auto precision = static_cast<float>(limits.precision);
  if (length(a.value - b.value) < precision && length(b.value - c.value) < precision) return true;
  if (track.is_stepped) return false;

  const double least_cosine = 1 - 2.0 * static_cast<float>(limits.angular_share);
  const double before_s = b.time_s - a.time_s;
  const double after_s = c.time_s - b.time_s;
  double before = 0;  // speeds
  double after = 0;
  bool keeps_direction = true;
  if (track.kind == Kind::rotation) {
    if (!(dot(axis_between(a.value, b.value), axis_between(b.value, c.value)) >= least_cosine)) return false;
    before = angle_of(dot(a.value, b.value));
    after = angle_of(dot(b.value, c.value));
    if (before + after >= std::numbers::pi / 2) return false;
    before /= before_s;
    after /= after_s;
  } else {
    const Value coming = (b.value - a.value) / static_cast<float>(before_s);
    const Value going = (c.value - b.value) / static_cast<float>(after_s);
    before = track.kind == Kind::weight ? coming.x : length(coming);
    after = track.kind == Kind::weight ? going.x : length(going);
    keeps_direction = dot(normalised(coming), normalised(going)) >= least_cosine;
  }
  // This comes before the test of direction, so an even move out and back is deleted.
  if (std::abs(before - after) < precision) return true;
  const double slower = std::min(std::abs(before), std::abs(after));
  const double faster = std::max(std::abs(before), std::abs(after));
  return slower >= precision && keeps_direction &&
         slower / faster >= 1.0 - static_cast<float>(limits.velocity_share);
}

}  // namespace

double time_slack_s(double time_s) { return 1e-5 * std::max(std::abs(time_s), 1.0); }

void KeyTrack::add(double time_s, const Value& value) {
  if (!keys.empty() && time_s - keys.back().time_s < time_slack_s(time_s)) keys.pop_back();
  keys.push_back({time_s, value});
}

Value normalised(const Value& value) {
  const float size = length(value);
  return size > 0 ? value * (1 / size) : value;
}

Value blend(Kind kind, const Value& from, Value to, float share) {
  if (kind != Kind::rotation) return from + (to - from) * share;
  float cosine = dot(from, to);
  if (cosine < 0) {
    cosine = -cosine;
    to = -to;
  }
  if (1 - cosine <= near_one || share == 0) return normalised((1 - share) * from + share * to);
  const float angle = angle_of(cosine);
  const auto sine = static_cast<float>(std::sin(double{angle}));
  return normalised(static_cast<float>(std::sin((1.0 - share) * angle) / sine) * from +
                    static_cast<float>(std::sin(double{share * angle})) / sine * to);
}

void optimise(KeyTrack& track, const OptimiserLimits& limits) {
  std::vector<Key>& keys = track.keys;
  if (keys.size() < 2) return;
  std::size_t kept = 1;
  for (std::size_t i = 1; i + 1 < keys.size(); ++i) {
    if (!is_dropped(track, keys[kept - 1], keys[i], keys[i + 1], limits)) keys[kept++] = keys[i];
  }
  keys[kept++] = keys.back();
  const bool is_still = kept == 2 && length(keys[0].value - keys[1].value) < limits.precision;
  keys.resize(is_still ? 1 : kept);
}

}  // namespace riglint::importer
