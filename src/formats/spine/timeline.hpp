// Spine plays a curve as a few straight pieces, so the same pieces are made here in place of the true curve.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "formats/spine/fields.hpp"
#include "math/affine.hpp"
#include "math/curve.hpp"

namespace riglint::spine {

/// A Bezier segment's four points, each a time and a value.
using Cubic = std::array<Vec2, 4>;

/// The corners of the straight pieces that Spine plays in its place.
std::vector<Vec2> polyline(const Cubic& cubic);

/// A list of keys, and the curves between them as they play back.
class Timeline {
 public:
  using KeyReader = std::function<double(JsonValue key)>;

  /// `keys` holds at least one. Fails where they are out of order.
  Timeline(JsonValue keys, Version version);

  [[nodiscard]] std::size_t size() const { return times_s_.size(); }
  [[nodiscard]] JsonValue key(std::size_t index) const { return keys_[index]; }
  [[nodiscard]] double key_time_s(std::size_t index) const { return times_s_[index]; }

  /// The corners (time, value) of one channel's way from key `index` to the next. The first is at the key. It
  /// is the only one where the value is held; otherwise the last is at the next key.
  [[nodiscard]] std::vector<Vec2> corners(std::size_t index, std::size_t channel, double from,
                                          double to) const;

  /// `channel` says which of a key's handles shape this value.
  [[nodiscard]] Curve curve(const KeyReader& value, std::size_t channel) const;
  /// For angles in degrees that take the short way round from each key to the next.
  [[nodiscard]] Curve short_way_curve(const KeyReader& value) const;
  [[nodiscard]] Curve stepped_curve(const KeyReader& value) const;

 private:
  [[nodiscard]] Curve bake(const KeyReader& value, std::size_t channel, bool short_way) const;

  JsonValue keys_;
  Version version_;
  std::vector<double> times_s_;
};

/// A curve with no keys yet, which leaves the setup value alone until its first.
Curve empty_curve();

/// Adds what `Timeline::corners` gave.
void append_corners(Curve& curve, std::span<const Vec2> corners);

/// The time of the latest key anywhere in an animation.
double duration_s(JsonValue animation);

}  // namespace riglint::spine
