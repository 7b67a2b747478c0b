#pragma once

#include <algorithm>

#include "math/rotation.hpp"

namespace riglint {

/// Of all the angles that give a rotation, those nearest to `near_deg`.
inline Vec3 nearest_euler_deg(const Mat3& turn, EulerOrder order, const Vec3& near_deg) {
  const auto unwrapped = [&](const Vec3& deg) { return deg + 360.0 * glm::round((near_deg - deg) / 360.0); };
  const Vec3 plain = euler_deg_from_rotation(turn, order);
  const int middle = middle_axis(order);
  Vec3 other = plain + 180.0;
  other[middle] = 180 - plain[middle];
  return std::min(unwrapped(plain), unwrapped(other), [&](const Vec3& a, const Vec3& b) {
    return glm::length(a - near_deg) < glm::length(b - near_deg);
  });
}

}  // namespace riglint
