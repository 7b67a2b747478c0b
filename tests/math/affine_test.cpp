#include "math/affine.hpp"

#include <doctest/doctest.h>

#include "math/rotation.hpp"

namespace riglint {
namespace {

double matrix_gap(const Mat3& a, const Mat3& b) { return largest(column_lengths(a - b)); }

TEST_CASE("skew is an angle, whatever the overall scale") {
  // Under (2, 1) a child at 45 degrees has axes along (2, 1) and (-2, 1), whose cosine is -3/5.
  const Mat3 skewed = scale_columns(Mat3{1.0}, {2, 1, 1}) * rotation_from_euler({0, 0, 45});
  CHECK(skew_deg(skewed) == doctest::Approx(36.8699));
  CHECK(skew_deg(skewed * 1e-12) == doctest::Approx(36.8699));
  CHECK(skew_deg(scale_columns(rotation_from_euler({10, 20, 30}), {-3, 0.5, 0})) == 0);
}

TEST_CASE("a stretched turn splits into that turn and that stretch") {
  const Mat3 turn = rotation_from_euler({25, -70, 130});
  const Vec3 axis = glm::normalize(Vec3{1, 2, -2});
  const Mat3 product = stretch_along(axis, 0.25, 2, 3) * turn;
  CHECK(matrix_gap(polar_turn(product).value_or(Mat3{0.0}), turn) < 1e-9);

  const PrincipalStretch stretch = principal_stretch(product);
  for (int i = 0; i < 3; ++i) {
    const bool is_the_axis = glm::abs(glm::dot(stretch.axes[i], axis)) > 0.999;
    CHECK(stretch.factors[i] == doctest::Approx(is_the_axis ? 0.25 : 2));
  }
}

TEST_CASE("a tiny matrix has an inverse, and a flat one has none") {
  const Affine tiny{Mat3{1e-12}, {1, 2, 3}};
  CHECK(matrix_gap((inverse(tiny).value_or(Affine{}) * tiny).linear, Mat3{1.0}) < 1e-9);
  CHECK_FALSE(inverse(Affine{scale_columns(Mat3{1.0}, {1, 0, 1})}));
}

}  // namespace
}  // namespace riglint
