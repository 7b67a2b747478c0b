// A box along the world's axes, for sizes and for how near two things are.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/affine.hpp"

namespace riglint {

struct Box {
  Vec3 low{std::numeric_limits<double>::max()};
  Vec3 high{-std::numeric_limits<double>::max()};

  void add(const Box& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  [[nodiscard]] bool empty() const { return !(low.x <= high.x); }
  [[nodiscard]] Vec3 middle() const { return (low + high) / 2.0; }
  /// Its largest extent.
  [[nodiscard]] double size() const { return empty() ? 0 : largest(high - low); }
  /// `up` is a coordinate axis, or its opposite.
  [[nodiscard]] double bottom(const Vec3& up) const {
    return std::min(glm::dot(low, up), glm::dot(high, up));
  }
  [[nodiscard]] double extent(const Vec3& up) const {
    return empty() ? 0 : std::abs(glm::dot(high - low, up));
  }
  /// Its extent along `up`; or if it is flat, its size.
  [[nodiscard]] double height(const Vec3& up) const {
    constexpr double flat_share = 1e-6;
    return extent(up) > flat_share * size() ? extent(up) : size();
  }
  /// 0 where they overlap.
  [[nodiscard]] double gap_to(const Box& other) const {
    return glm::length(glm::max(Vec3{0.0}, glm::max(low - other.high, other.low - high)));
  }
};

}  // namespace riglint
