#include <doctest/doctest.h>

#include <string_view>
#include <vector>

#include "checks/registry.hpp"
#include "helpers/moving_box.hpp"

namespace riglint {
namespace {

/// With the default limits.
std::vector<Finding> advice_on(const RigBuilder& rig, std::string_view id) {
  const Check& check = *find_check(id);
  Limits limits;
  for (const Limit& limit : check.limits) limits[limit.name] = limit.default_value;
  PlayedClip played(rig);
  return check.start(played.run, limits)->finish().findings;
}

void expect_note(const std::vector<Finding>& notes, std::string_view kind, int frame, double value) {
  REQUIRE(notes.size() == 1);
  CHECK(notes[0].kind == kind);
  CHECK(notes[0].severity == Severity::note);
  CHECK(notes[0].worst_frame == frame);
  CHECK(notes[0].value == doctest::Approx(value));
}

TEST_CASE("volume finds a squash that does not widen, unless the part pops") {
  const auto scaled = [](double x, double y) {
    return advice_on(moving_box().key_scale("box", {{0, 1, 1}, {5, x, y}, {10, 1, 1}}), "volume");
  };
  expect_note(scaled(1, 0.7), "uncompensated", 5, 0.7);
  CHECK(scaled(1 / 0.7, 0.7).empty());
  CHECK(scaled(1, 0.09).empty());
}

TEST_CASE("squash-hold counts the frames near the deepest squash") {
  const auto held_until = [](double last) {
    return advice_on(
        falling_box().key_scale("box", {{10, 1, 1}, {11, 1, 0.7}, {last, 1, 0.7}, {last + 3, 1, 1}}),
        "squash-hold");
  };
  // Frames 11 to 16. A frame later the depth is 0.2, which is less than nine tenths of 0.3.
  expect_note(held_until(16), "held", 11, 6);
  CHECK(held_until(12).empty());
}

TEST_CASE("rebound holds the stretch against the squash before it") {
  const auto rebound_to = [](double height) {
    return advice_on(falling_box().key_scale("box", {{10, 1, 1}, {11, 1, 0.8}, {13, 1, height}, {14, 1, 1}}),
                     "rebound");
  };
  expect_note(rebound_to(1.3), "too-large", 13, 0.3 / 0.2);
  CHECK(rebound_to(1.2).empty());
}

TEST_CASE("strobing holds a drawing's move against the part's length along it") {
  const auto flown = [](double way) {
    return advice_on(moving_box().key_position("box", {{0, 0, 0}, {10, way, 0}}), "strobing");
  };
  expect_note(flown(20), "gap", 1, 2);  // 2 a frame, for a box 1 wide
  CHECK(flown(10).empty());
}

}  // namespace
}  // namespace riglint
