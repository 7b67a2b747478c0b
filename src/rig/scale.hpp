// The words that every layer uses for a node's scale: at rest, even, and popping.
#pragma once

#include <cmath>

#include "math/affine.hpp"

namespace riglint {

/// Exporters write noise on every bone, so a scale this near its rest value is at rest.
constexpr double rest_scale_noise = 1e-4;

/// Below this share of its full size, a thing is popping: it is appearing or vanishing, and nobody reads its
/// shape, its size or its footing.
constexpr double popping_share = 0.1;

/// Along one axis. A mirror of the rest value is at rest.
inline bool is_off_rest(double scale, double rest_scale) {
  return std::abs(std::abs(scale) - std::abs(rest_scale)) > rest_scale_noise * std::abs(rest_scale) + 1e-12;
}

inline bool is_off_rest(const Vec3& scale, const Vec3& rest_scale) {
  return is_off_rest(scale.x, rest_scale.x) || is_off_rest(scale.y, rest_scale.y) ||
         is_off_rest(scale.z, rest_scale.z);
}

/// The same along each of the first `dimensions` axes, signs and noise aside.
inline bool is_even(const Vec3& scale, int dimensions) {
  return !is_off_rest(smallest_size(scale, dimensions), largest_size(scale, dimensions));
}

/// A scale over its rest value, signs aside; 1 along an axis that is flat at rest.
inline Vec3 share_of_rest(const Vec3& scale, const Vec3& rest_scale) {
  Vec3 share{1.0};
  for (int axis = 0; axis < 3; ++axis) {
    if (rest_scale[axis] != 0) share[axis] = std::abs(scale[axis] / rest_scale[axis]);
  }
  return share;
}

inline bool is_popping(double size, double full_size = 1) { return size < popping_share * full_size; }

}  // namespace riglint
