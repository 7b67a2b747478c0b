// Files give a turn as Euler angles in any of six orders, in degrees. These convert to and from them.
#pragma once

#include <cstdint>
#include <numbers>

#include "math/affine.hpp"

namespace riglint {

constexpr double to_radians(double degrees) { return degrees * (std::numbers::pi / 180); }
constexpr double to_degrees(double radians) { return radians * (180 / std::numbers::pi); }

/// The first letter acts first: xyz is Rz * Ry * Rx.
enum class EulerOrder : std::uint8_t { xyz, xzy, yzx, yxz, zxy, zyx };

Mat3 rotation_from_euler(const Vec3& angles_deg, EulerOrder order = EulerOrder::xyz);
/// Where the middle angle is a quarter turn, the last is set to 0.
Vec3 euler_deg_from_rotation(const Mat3& rotation, EulerOrder order);
/// Of all the angles that give a rotation, those nearest to `near_deg`.
Vec3 nearest_euler_deg(const Mat3& turn, EulerOrder order, const Vec3& near_deg);

/// `q` need not have unit length; a zero quaternion is no turn.
Mat3 rotation_from_quat(const Quat& q);
Quat quat_from_rotation(const Mat3& rotation);

/// Along the shorter arc, between unit quaternions.
Quat slerp(const Quat& from, const Quat& to, double share);

/// Unit axes with x turned by `skew_deg.x` and y by `skew_deg.y`, both counter-clockwise about z.
Mat3 skewed_axes(const Vec2& skew_deg);

}  // namespace riglint
