#include "math/curve.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include "math/rotation.hpp"

namespace riglint {
namespace {

using doctest::Approx;
using Mode = Extrapolation::Mode;

constexpr double untouched = -99;

double at(const Curve& curve, double time_s) {
  double value = untouched;
  evaluate(curve, time_s, {&value, 1});
  return value;
}

/// From 10 at 1 s to 14 at 3 s.
Curve ramp(Extrapolation outside) {
  return {.times_s = {1, 3}, .values = {10, 14}, .before = outside, .after = outside};
}

TEST_CASE("each segment has its own interpolation, and a key its own value") {
  using enum Interpolation;
  const Curve curve{
      .times_s = {0, 1, 2, 10}, .values = {1, 2, 4, 8}, .segments = {step, step_next, linear, step}};
  CHECK(at(curve, 0.99) == 1);
  CHECK(at(curve, 1) == 2);
  CHECK(at(curve, 1.01) == 4);
  CHECK(at(curve, 4) == 5);
  CHECK(at(curve, 10) == 8);
  CHECK(at(constant_curve({7}), -5) == 7);
}

TEST_CASE("of keys at one time the last counts") {
  const Curve curve{.times_s = {0, 1, 1, 2}, .values = {0, 2, 10, 12}};
  CHECK(at(curve, 0.5) == 1);
  CHECK(at(curve, 1) == 10);
  CHECK(at(curve, 1.5) == 11);
}

TEST_CASE("a cubic segment is a Bezier curve in time as well as in value") {
  Curve curve{.times_s = {0, 2}, .values = {0, 1}, .interpolation = Interpolation::cubic};
  curve.handles = {{.out_value = 0, .in_value = 1}, {}};
  CHECK(at(curve, 0.5) == Approx(3.0 / 16 - 2.0 / 64));  // 3t^2 - 2t^3
  // Halfway along, time is (3 * 0.8 + 3 * 1 + 1) / 8 of the segment, and the value (3 + 1) / 8.
  curve.handles[0] = {0.8, 0, 1, 1};
  CHECK(at(curve, 2 * 0.8) == Approx(0.5));
}

TEST_CASE("quaternion keys turn at an even rate") {
  const double half = std::sqrt(0.5);
  const Curve curve{
      .width = 4, .times_s = {0, 3}, .values = {0, 0, 0, 1, 0, 0, -half, -half}, .is_quaternion = true};
  std::array<double, 4> q{};
  evaluate(curve, 1, q);
  CHECK(to_degrees(2 * std::atan(q[2] / q[3])) == Approx(30));
}

TEST_CASE("outside its keys a curve holds, is absent, or runs on") {
  CHECK(at(ramp({Mode::hold}), 0) == 10);
  CHECK(at(ramp({Mode::hold}), 9) == 14);
  CHECK(at(ramp({Mode::absent}), 0) == untouched);
  CHECK(at(ramp({Mode::slope}), 0) == Approx(8));
  CHECK(at(ramp({Mode::slope}), 5) == Approx(18));
  Curve eased = ramp({Mode::slope});
  eased.interpolation = Interpolation::cubic;
  eased.handles = {{0.5, 11, 0.75, 12}, {}};  // 1 in 1 s at the start, 2 in 0.5 s at the end
  CHECK(at(eased, 0) == Approx(9));
  CHECK(at(eased, 4) == Approx(18));
}

TEST_CASE("outside its keys a curve can repeat, mirror or accumulate, so many times") {
  CHECK(at(ramp({Mode::repeat}), 3.5) == Approx(11));
  CHECK(at(ramp({Mode::repeat}), 0.5) == Approx(13));
  CHECK(at(ramp({Mode::mirror}), 3.5) == Approx(13));
  CHECK(at(ramp({Mode::mirror}), 5.5) == Approx(11));
  CHECK(at(ramp({Mode::mirror}), 0.5) == Approx(11));
  CHECK(at(ramp({Mode::accumulate}), 5.5) == Approx(19));
  CHECK(at(ramp({Mode::accumulate}), -1.5) == Approx(5));
  CHECK(at(ramp({Mode::accumulate, 2}), 100) == Approx(22));
  CHECK(at(ramp({Mode::mirror, 1}), 100) == Approx(10));
  CHECK(at(ramp({Mode::repeat, 0}), 3.5) == 14);
}

TEST_CASE("a copy's boundary falls the same way whatever rounding does") {
  const Curve curve{.times_s = {0, 7 / 30.0}, .values = {0, 1}, .after = {Mode::repeat}};
  for (int copy = 2; copy < 50; ++copy) CHECK(at(curve, copy * 7 / 30.0) == Approx(0));
}

}  // namespace
}  // namespace riglint
