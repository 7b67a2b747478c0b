// The vectors and transforms of all other layers, on GLM. 2D is 3D with z = 0.
#pragma once

#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <optional>

namespace riglint {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Vec3f = glm::vec3;
using Quat = glm::dquat;  // constructed as (w, x, y, z), stored as x, y, z, w
using Mat3 = glm::dmat3;  // m[i] is column i; vectors are columns, so in a * b, b acts first

/// A full affine transform. Translation, rotation and scale could not hold the shear that we look for.
struct Affine {
  Mat3 linear{1.0};
  Vec3 translation{0.0};
  bool operator==(const Affine&) const = default;
};

inline Vec3 operator*(const Affine& a, const Vec3& point) { return a.linear * point + a.translation; }
inline Affine operator*(const Affine& a, const Affine& b) { return {a.linear * b.linear, a * b.translation}; }

/// m * diag(scale).
inline Mat3 scale_columns(const Mat3& m, const Vec3& scale) {
  return {m[0] * scale.x, m[1] * scale.y, m[2] * scale.z};
}

inline Vec3 column_lengths(const Mat3& m) {
  return {glm::length(m[0]), glm::length(m[1]), glm::length(m[2])};
}

/// Each component as 1 or -1, never 0.
inline Vec3 signs(const Vec3& v) { return {v.x < 0 ? -1 : 1, v.y < 0 ? -1 : 1, v.z < 0 ? -1 : 1}; }

inline double largest(const Vec3& v) { return glm::max(v.x, glm::max(v.y, v.z)); }

/// Among the first `dimensions` components, signs aside.
inline double largest_size(const Vec3& v, int dimensions) {
  return largest(glm::abs(Vec3{v.x, v.y, v[dimensions - 1]}));
}
inline double smallest_size(const Vec3& v, int dimensions) {
  return -largest(-glm::abs(Vec3{v.x, v.y, v[dimensions - 1]}));
}

/// Nothing where the transform flattens space, at whatever overall scale.
std::optional<Affine> inverse(const Affine& a);

/// The transform that applies `linear` and leaves `pivot` where it is.
inline Affine about(const Vec3& pivot, const Mat3& linear) { return {linear, pivot - linear * pivot}; }

/// Scales by `along` in the direction of the unit vector `axis`, and by `across` at right angles to it. With
/// two dimensions z is left alone.
Mat3 stretch_along(const Vec3& axis, double along, double across, int dimensions);

/// The largest departure from 90 degrees among the pairs of axes. An axis of no length is left out.
double skew_deg(const Mat3& m);

/// The orthogonal factor of the polar decomposition: the rotation, or reflection, nearest to `m`. Nothing
/// where `m` is singular.
std::optional<Mat3> polar_turn(const Mat3& m);

/// Three directions at right angles, and a number for each.
struct PrincipalStretch {
  Mat3 axes{1.0};
  Vec3 factors{1.0};
};

/// The eigenvectors and eigenvalues of a symmetric matrix.
PrincipalStretch principal_axes(const Mat3& symmetric);

/// The axes of the ellipsoid into which `m` turns the unit sphere, and its radii.
PrincipalStretch principal_stretch(const Mat3& m);

bool is_finite(const Vec3& v);
bool is_finite(const Affine& a);

}  // namespace riglint
