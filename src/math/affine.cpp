#include "math/affine.hpp"

#include <algorithm>
#include <cmath>

#include "math/rotation.hpp"

namespace riglint {
namespace {

bool is_singular(const Mat3& m) {
  const Vec3 lengths = column_lengths(m);
  const double volume = std::abs(glm::determinant(m));
  return !(volume > 1e-14 * lengths.x * lengths.y * lengths.z && std::isnormal(volume));
}

double norm(const Mat3& m) { return glm::length(column_lengths(m)); }

}  // namespace

std::optional<Affine> inverse(const Affine& a) {
  if (is_singular(a.linear)) return std::nullopt;
  const Mat3 linear = glm::inverse(a.linear);
  return Affine{linear, -(linear * a.translation)};
}

Mat3 stretch_along(const Vec3& axis, double along, double across, int dimensions) {
  Mat3 m = Mat3(across) + glm::outerProduct(axis, axis) * (along - across);
  if (dimensions == 2) m[2][2] = 1;
  return m;
}

double skew_deg(const Mat3& m) {
  const Vec3 squares{glm::dot(m[0], m[0]), glm::dot(m[1], m[1]), glm::dot(m[2], m[2])};
  double worst_cos2 = 0;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const double dot = glm::dot(m[i], m[j]);
    const double lengths2 = squares[i] * squares[j];
    if (dot * dot > worst_cos2 * lengths2 && std::isnormal(lengths2)) worst_cos2 = dot * dot / lengths2;
  }
  constexpr double rounding_cos2 = 1e-12;  // what keys stored as floats leave: under 0.0001 degrees
  return worst_cos2 > rounding_cos2 ? to_degrees(std::asin(std::sqrt(std::min(worst_cos2, 1.0)))) : 0;
}

std::optional<Mat3> polar_turn(const Mat3& m) {
  if (is_singular(m)) return std::nullopt;
  // Newton's iteration, with Higham's scaling so that a strong squash converges as fast as a mild one.
  Mat3 turn = m;
  for (int step = 0; step < 50; ++step) {
    const Mat3 dual = glm::transpose(glm::inverse(turn));
    const double balance = std::sqrt(norm(dual) / norm(turn));
    const Mat3 next = (turn * balance + dual / balance) * 0.5;
    const bool settled = norm(next - turn) < 1e-12;
    turn = next;
    if (settled) break;
  }
  return turn;
}

PrincipalStretch principal_axes(const Mat3& symmetric) {
  // Jacobi's method: each turn clears one off-diagonal pair, and a few sweeps clear them all.
  Mat3 m = symmetric;
  Mat3 axes{1.0};
  for (int step = 0; step < 24; ++step) {
    const int p = step % 3;
    const int q = (p + 1) % 3;
    if (!(std::abs(m[p][q]) > 1e-14 * (std::abs(m[p][p]) + std::abs(m[q][q])))) continue;
    const double angle =
        m[p][p] == m[q][q] ? to_radians(45) : std::atan(2 * m[p][q] / (m[p][p] - m[q][q])) / 2;
    Mat3 turn{1.0};
    turn[p][p] = turn[q][q] = std::cos(angle);
    turn[p][q] = std::sin(angle);
    turn[q][p] = -turn[p][q];
    m = glm::transpose(turn) * m * turn;
    axes *= turn;
  }
  return {axes, {m[0].x, m[1].y, m[2].z}};
}

PrincipalStretch principal_stretch(const Mat3& m) {
  PrincipalStretch stretch = principal_axes(m * glm::transpose(m));
  for (int i = 0; i < 3; ++i) stretch.factors[i] = std::sqrt(std::max(stretch.factors[i], 0.0));
  return stretch;
}

bool is_finite(const Vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

bool is_finite(const Affine& a) {
  return is_finite(a.linear[0]) && is_finite(a.linear[1]) && is_finite(a.linear[2]) &&
         is_finite(a.translation);
}

}  // namespace riglint
