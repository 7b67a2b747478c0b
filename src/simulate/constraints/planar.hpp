// The geometry of the xy plane that constraints share. Angles are counter-clockwise.
#pragma once

#include <glm/ext/matrix_double2x2.hpp>

#include <cmath>
#include <optional>

#include "math/affine.hpp"
#include "math/rotation.hpp"

namespace riglint::planar {

using Mat2 = glm::dmat2;

/// An `Affine` without its z.
struct Frame {
  Mat2 axes{1.0};
  Vec2 origin{0.0};
};

inline Vec2 operator*(const Frame& frame, const Vec2& point) { return frame.axes * point + frame.origin; }

inline Mat2 flatten(const Mat3& m) { return {Vec2(m[0]), Vec2(m[1])}; }
inline Frame flatten(const Affine& a) { return {flatten(a.linear), Vec2(a.translation)}; }
inline Affine lift(const Frame& frame) {
  return {{Vec3(frame.axes[0], 0), Vec3(frame.axes[1], 0), {0, 0, 1}}, Vec3(frame.origin, 0)};
}

/// 1 or -1, never 0.
inline double sign(double value) { return value < 0 ? -1 : 1; }
inline double handedness(const Mat2& m) { return sign(glm::determinant(m)); }

/// From -180 up to, but not including, 180.
inline double wrap_deg(double angle_deg) { return angle_deg - 360 * std::floor(angle_deg / 360 + 0.5); }
inline double angle_deg(const Vec2& v) { return to_degrees(std::atan2(v.y, v.x)); }
inline Vec2 direction(double angle_deg) {
  return {std::cos(to_radians(angle_deg)), std::sin(to_radians(angle_deg))};
}

inline Mat2 turn(double angle_deg) {
  const Vec2 x = direction(angle_deg);
  return {x, {-x.y, x.x}};
}

/// Nothing where `m` flattens the plane.
inline std::optional<Mat2> inverse(const Mat2& m) {
  const double area = std::abs(glm::determinant(m));
  if (!std::isnormal(area) || area <= 1e-12 * glm::length(m[0]) * glm::length(m[1])) return std::nullopt;
  return glm::inverse(m);
}

}  // namespace riglint::planar
