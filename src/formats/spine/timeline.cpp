#include "formats/spine/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace riglint::spine {
namespace {

/// Spine plays a curve as this many straight pieces. The true curve would put bones visibly elsewhere.
constexpr int pieces = 10;

double time_s(JsonValue key) { return to_float(key.number_or("time", 0), key); }

Vec2 point_on(const Cubic& p, double t) {
  const double u = 1 - t;
  return u * u * u * p[0] + 3 * u * t * (u * p[1] + t * p[2]) + t * t * t * p[3];
}

Cubic cubic_of(JsonValue key, Version version, std::size_t channel, const Vec2& from, const Vec2& to) {
  const JsonValue curve = key.at("curve");
  const auto pair = [&](double time, double value) {
    return Vec2{to_float(time, curve), to_float(value, curve)};
  };
  if (version == Version::v3_8) {
    return {from, from + (to - from) * pair(curve.number(), key.number_or("c2", 0)),
            from + (to - from) * pair(key.number_or("c3", 1), key.number_or("c4", 1)), to};
  }
  const auto handle = [&](std::size_t first) {
    return pair(curve[first].number(), curve[first + 1].number());
  };
  return {from, handle(4 * channel), handle(4 * channel + 2), to};
}

}  // namespace

/// Each time belongs to the first piece that reaches it, which also settles a curve that doubles back.
std::vector<Vec2> polyline(const Cubic& cubic) {
  std::vector<Vec2> corners{cubic[0]};
  Vec2 from = cubic[0];
  for (int i = 1; i <= pieces; ++i) {
    const Vec2 to = i == pieces ? cubic[3] : point_on(cubic, static_cast<double>(i) / pieces);
    const auto at = [&](double time) {
      return Vec2{time, std::lerp(from.y, to.y, (time - from.x) / (to.x - from.x))};
    };
    const double reached_s = corners.back().x;
    if (to.x > reached_s && reached_s < cubic[3].x) {
      if (from.x < reached_s) corners.push_back(at(reached_s));
      corners.push_back(at(std::min(to.x, cubic[3].x)));
    }
    from = to;
  }
  return corners;
}

Timeline::Timeline(JsonValue keys, Version version) : keys_(keys), version_(version) {
  for (const JsonValue item : keys) {
    const double key_s = time_s(item);
    if (!times_s_.empty() && key_s < times_s_.back()) {
      item.fail(fmt::format("this key, at {} s, comes after one at {} s", rounded(key_s, 5),
                            rounded(times_s_.back(), 5)));
    }
    times_s_.push_back(key_s);
  }
}

std::vector<Vec2> Timeline::corners(std::size_t index, std::size_t channel, double from, double to) const {
  const Vec2 start{times_s_[index], from};
  if (index + 1 == size()) return {start};
  const Vec2 end{times_s_[index + 1], to};
  const std::optional<JsonValue> shape = key(index).find("curve");
  if (!shape) return {start, end};
  if (shape->is_string()) {
    if (choice(key(index), "curve", {"stepped", "linear"}) == 0) return {start};
    return {start, end};
  }
  const Cubic cubic = cubic_of(key(index), version_, channel, start, end);
  const auto is_level = [&](const Vec2& point) {
    return static_cast<float>(point.y) == static_cast<float>(from);
  };
  if (std::ranges::all_of(cubic, is_level)) return {start, end};
  return polyline(cubic);
}

Curve Timeline::curve(const KeyReader& value, std::size_t channel) const {
  return bake(value, channel, false);
}

Curve Timeline::short_way_curve(const KeyReader& value) const { return bake(value, 0, true); }

Curve Timeline::bake(const KeyReader& value, std::size_t channel, bool short_way) const {
  const auto value_at = [&](std::size_t index) {
    const double number = value(key(index));
    to_float(number, key(index));
    return number;
  };
  Curve curve = empty_curve();
  double from = value_at(0);
  for (std::size_t i = 0; i < size(); ++i) {
    const double next = i + 1 < size() ? value_at(i + 1) : from;
    const double turns = short_way ? std::floor((next - from) / 360 + 0.5) : 0;
    append_corners(curve, corners(i, channel, from, next - 360 * turns));
    from = next;
  }
  return curve;
}

Curve Timeline::stepped_curve(const KeyReader& value) const {
  Curve curve = empty_curve();
  curve.interpolation = Interpolation::step;
  curve.times_s = times_s_;
  for (const JsonValue item : keys_) curve.values.push_back(value(item));
  return curve;
}

Curve empty_curve() { return {.before = {Extrapolation::Mode::absent}}; }

void append_corners(Curve& curve, std::span<const Vec2> corners) {
  for (const Vec2& corner : corners) {
    const bool repeats = !curve.times_s.empty() && corner == Vec2{curve.times_s.back(), curve.values.back()};
    if (!repeats) {
      curve.times_s.push_back(corner.x);
      curve.values.push_back(corner.y);
      curve.segments.emplace_back();
    }
    curve.segments.back() = corners.size() == 1 ? Interpolation::step : Interpolation::linear;
  }
}

double duration_s(JsonValue animation) {
  double latest_s = 0;
  for (const JsonValue child : animation) {
    if (!child.is_object() && !child.is_array()) continue;
    if (animation.is_array() && child.is_object()) latest_s = std::max(latest_s, time_s(child));
    latest_s = std::max(latest_s, duration_s(child));
  }
  return latest_s;
}

}  // namespace riglint::spine
