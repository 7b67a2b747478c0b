#include "math/rotation.hpp"

#include <doctest/doctest.h>

#include <cmath>

namespace riglint {
namespace {

bool same(const Vec3& a, const Vec3& b) { return glm::length(a - b) < 1e-7; }
bool same(const Mat3& a, const Mat3& b) { return same(a[0], b[0]) && same(a[1], b[1]) && same(a[2], b[2]); }

TEST_CASE("turns are right-handed, and the first letter of an order acts first") {
  CHECK(same(rotation_from_euler({0, 0, 90}) * Vec3{1, 0, 0}, {0, 1, 0}));
  // About x, y goes to z; then about y, z goes to x. The other way round, y stays and then goes to z.
  CHECK(same(rotation_from_euler({90, 90, 0}, EulerOrder::xyz) * Vec3{0, 1, 0}, {1, 0, 0}));
  CHECK(same(rotation_from_euler({90, 90, 0}, EulerOrder::yxz) * Vec3{0, 1, 0}, {0, 0, 1}));
  const Mat3 x = rotation_from_euler({10, 0, 0});
  const Mat3 y = rotation_from_euler({0, 20, 0});
  const Mat3 z = rotation_from_euler({0, 0, 30});
  CHECK(same(rotation_from_euler({10, 20, 30}, EulerOrder::xzy), y * z * x));
  CHECK(same(rotation_from_euler({10, 20, 30}, EulerOrder::yzx), x * z * y));
  CHECK(same(rotation_from_euler({10, 20, 30}, EulerOrder::zxy), y * x * z));
  CHECK(same(rotation_from_euler({10, 20, 30}, EulerOrder::zyx), x * y * z));
}

TEST_CASE("Euler angles come back from a rotation in every order, gimbal lock included") {
  for (int number = 0; number < 6; ++number) {
    const auto order = static_cast<EulerOrder>(number);
    CHECK(same(euler_deg_from_rotation(rotation_from_euler({10, -20, 30}, order), order), {10, -20, 30}));
    for (int axis = 0; axis < 3; ++axis) {
      for (const double angle : {90.0, -90.0, 180.0, 89.9999999}) {
        Vec3 angles{25, -40, 110};
        angles[axis] = angle;
        const Mat3 turn = rotation_from_euler(angles, order);
        CHECK(same(rotation_from_euler(euler_deg_from_rotation(turn, order), order), turn));
      }
    }
  }
}

TEST_CASE("a quaternion of any length is a turn, and blends along the shorter arc") {
  const Mat3 quarter = rotation_from_euler({0, 0, 90});
  CHECK(same(rotation_from_quat({3, 0, 0, 3}), quarter));
  CHECK(same(rotation_from_quat({0, 0, 0, 0}), Mat3{1.0}));
  CHECK(same(rotation_from_quat(quat_from_rotation(quarter)), quarter));
  CHECK(same(rotation_from_quat(slerp({1, 0, 0, 0}, -quat_from_rotation(quarter), 1.0 / 3)),
             rotation_from_euler({0, 0, 30})));
}

TEST_CASE("skew turns each axis on its own") {
  CHECK(skew_deg(skewed_axes({10, -15})) == doctest::Approx(25));
  CHECK(same(skewed_axes({30, 30}), rotation_from_euler({0, 0, 30})));
}

}  // namespace
}  // namespace riglint
