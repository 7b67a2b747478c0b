#include "math/rotation.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace riglint {
namespace {

std::array<int, 3> axes_of(EulerOrder order) {
  constexpr std::array<std::array<int, 3>, 6> axes{
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  return axes[static_cast<std::size_t>(order)];
}

}  // namespace

Mat3 rotation_from_euler(const Vec3& angles_deg, EulerOrder order) {
  Mat3 m{1.0};
  for (const int axis : axes_of(order)) {
    if (angles_deg[axis] == 0) continue;
    const double sine = std::sin(to_radians(angles_deg[axis]));
    const double cosine = std::cos(to_radians(angles_deg[axis]));
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    for (int column = 0; column < 3; ++column) {
      const Vec3 before = m[column];
      m[column][u] = cosine * before[u] - sine * before[v];
      m[column][v] = sine * before[u] + cosine * before[v];
    }
  }
  return m;
}

Vec3 euler_deg_from_rotation(const Mat3& rotation, EulerOrder order) {
  const auto [i, j, k] = axes_of(order);
  const Mat3& m = rotation;
  const double parity = j == (i + 1) % 3 ? 1 : -1;
  const double middle_cos = std::hypot(m[i][i], m[i][j]);
  Vec3 radians{0.0};
  radians[j] = std::atan2(-parity * m[i][k], middle_cos);
  if (middle_cos > 1e-8) {
    radians[i] = std::atan2(parity * m[j][k], m[k][k]);
    radians[k] = std::atan2(parity * m[i][j], m[i][i]);
  } else {
    radians[i] = std::atan2(-parity * m[k][j], m[j][j]);
  }
  return radians * to_degrees(1);
}

Vec3 nearest_euler_deg(const Mat3& turn, EulerOrder order, const Vec3& near_deg) {
  const auto unwrapped = [&](const Vec3& deg) { return deg + 360.0 * glm::round((near_deg - deg) / 360.0); };
  const Vec3 plain = euler_deg_from_rotation(turn, order);
  const int middle = axes_of(order)[1];
  Vec3 other = plain + 180.0;
  other[middle] = 180 - plain[middle];
  return std::min(unwrapped(plain), unwrapped(other), [&](const Vec3& a, const Vec3& b) {
    return glm::length(a - near_deg) < glm::length(b - near_deg);
  });
}

Mat3 rotation_from_quat(const Quat& q) {
  const double length2 = glm::dot(q, q);
  if (!std::isnormal(length2)) return Mat3{1.0};
  const double s = 2 / length2;
  return {{1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.w * q.z), s * (q.x * q.z - q.w * q.y)},
          {s * (q.x * q.y - q.w * q.z), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.w * q.x)},
          {s * (q.x * q.z + q.w * q.y), s * (q.y * q.z - q.w * q.x), 1 - s * (q.x * q.x + q.y * q.y)}};
}

Quat quat_from_rotation(const Mat3& rotation) { return glm::quat_cast(rotation); }

Quat slerp(const Quat& from, const Quat& to, double share) { return glm::slerp(from, to, share); }

Mat3 skewed_axes(const Vec2& skew_deg) {
  const double x = to_radians(skew_deg.x);
  const double y = to_radians(skew_deg.y);
  return {{std::cos(x), std::sin(x), 0}, {-std::sin(y), std::cos(y), 0}, {0, 0, 1}};
}

}  // namespace riglint
