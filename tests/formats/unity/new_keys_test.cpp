#include "formats/unity/new_keys.hpp"

#include <doctest/doctest.h>

#include <cmath>

namespace riglint::unity {
namespace {

KeyTable keys_of(const std::vector<Track>& tracks) {
  std::vector<const Track*> pointers;
  pointers.reserve(tracks.size());
  for (const Track& track : tracks) pointers.push_back(&track);
  return keys_for(pointers, {7, 8, 9}, {});
}

TEST_CASE("Unity's keys for a straight line are its two ends, and other axes stay at rest") {
  const KeyTable keys =
      keys_of({{.first_component = 1, .curve = {.times_s = {0, 1, 2}, .values = {0, 3, 6}}}});
  REQUIRE(keys[1].size() == 2);
  CHECK(keys[1][0].out_slope == doctest::Approx(3));
  CHECK(keys[1][1].in_slope == doctest::Approx(3));
  CHECK(keys[0][1].value == 7);
  CHECK(keys[2][1].in_slope == 0);
}

TEST_CASE("a step on one axis gives Unity's other axes a key on their own curves") {
  // x eases as 3t^2 - 2t^3, which at t = 1/2 is 1/2, and has the slope 3/2.
  const Curve ease{.times_s = {0, 1},
                   .values = {0, 1},
                   .interpolation = Interpolation::cubic,
                   .handles = {{.out_value = 0, .in_value = 1}, {}}};
  const Curve step{.times_s = {0, 0.5}, .values = {1, 2}, .interpolation = Interpolation::step};
  const KeyTable keys = keys_of({{.curve = ease}, {.first_component = 1, .curve = step}});
  REQUIRE(keys[0].size() == 3);
  CHECK(keys[0][1].value == doctest::Approx(0.5));
  CHECK(keys[0][1].in_slope == doctest::Approx(1.5));
  CHECK(keys[0][1].out_slope == doctest::Approx(1.5));
  CHECK(std::isinf(keys[1][0].out_slope));
  CHECK(keys[1][1].out_slope == 0);
}

}  // namespace
}  // namespace riglint::unity
