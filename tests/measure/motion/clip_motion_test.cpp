#include "measure/motion/clip_motion.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "helpers/moving_box.hpp"
#include "measure/loops.hpp"
#include "measure/motion/stretch.hpp"

namespace riglint {
namespace {

using doctest::Approx;

const BodyMotion& only_body(const PlayedClip& played) {
  REQUIRE(played.run.motion().body_motions().size() == 1);
  return played.run.motion().body_motions()[0];
}

TEST_CASE("drawings follow the clip's own step, and are numbered at the sampling rate") {
  PlayedClip played(falling_box());
  played.rig.clips[0].step = 2;
  const ClipRun at_60(played.facts, 0, 60, played.pool);
  const Drawings& drawings = at_60.motion().drawings;
  // Frames 0, 2, ... 30. The sixth shows for frames 10 and 11, which are 20 to 23 at twice the rate.
  CHECK(drawings.size() == 16);
  CHECK(drawings.frames(5) == FrameRange{20, 23});
  CHECK(drawings.count_in(0.2) == 3);
}

TEST_CASE("a body takes in its children, and leaves out still scenery") {
  const PlayedClip played(
      falling_box().bone("hat", "box").box(0, 1, 0.5, 1.5).bone("ground").box(-5, -1, 5, 0));
  const Bodies& bodies = played.run.motion().bodies();
  CHECK(bodies.tops() == std::vector<NodeId>{0});
  CHECK(bodies.body_of(1) == 0);
  CHECK(bodies.body_of(2) == no_id);
  CHECK(bodies.mass_under(0) == Approx(1 + 0.5 * 0.5));
  CHECK(bodies.diameter(0) == Approx(2 * std::sqrt(1.25 / std::numbers::pi)));
}

TEST_CASE("a landing has the speed of its fall, its squash and its rebound") {
  const PlayedClip played(
      falling_box().key_scale("box", {{10, 1, 1}, {11, 1.4, 0.7}, {12, 1, 1}, {13, 0.8, 1.2}, {14, 1, 1}}));
  const std::vector<Landing>& landings = only_body(played).landings;
  REQUIRE(landings.size() == 1);
  CHECK(landings[0].touch == 10);
  CHECK(landings[0].speed == Approx(9));
  CHECK(landings[0].depth() == Approx(0.3));
  REQUIRE(landings[0].rebound.has_value());
  CHECK(landings[0].rebound->peak == 13);
  CHECK(landings[0].rebound->size == Approx(0.2));
}

TEST_CASE("even growth is no stretch, and a body that pops is not shown") {
  const PlayedClip played(moving_box().key_scale("box", {{0, 2, 2}, {1, 1, 2}, {2, 0.05, 0.05}}));
  const std::vector<BodySample>& samples = only_body(played).path.samples;
  CHECK(samples.at(0).stretch == Approx(0));
  CHECK(samples.at(1).stretch == Approx(1));
  CHECK_FALSE(samples.at(2).is_shown());
}

TEST_CASE("a slow fall lands only within 5% of the floor, and a fast one on any ledge") {
  const auto landings = [](double drop, double level) {
    const PlayedClip played(
        moving_box().key_position("box", {{0, 0, level + drop}, {30, 0, level}, {40, 0, level}}));
    return only_body(played).landings.size();
  };
  // Each takes a second, and a sudden stop needs 2 heights a second.
  CHECK(landings(1, 0.04) == 1);
  CHECK(landings(1, 0.06) == 0);
  CHECK(landings(3, 5) == 1);
}

TEST_CASE("a take-off has the speed of its start, and the depth of its wind-up") {
  const PlayedClip played(moving_box()
                              .key_position("box", {{10, 0, 0}, {20, 0, 3}})
                              .key_scale("box", {{0, 1, 1}, {8, 1, 0.8}, {10, 1, 1}}));
  const std::vector<TakeOff>& take_offs = only_body(played).take_offs;
  REQUIRE(take_offs.size() == 1);
  CHECK(take_offs[0].start == 10);
  CHECK(take_offs[0].speed == Approx(9));  // 3 heights in a third of a second
  CHECK(take_offs[0].wind_up == Approx(0.2));
  CHECK(take_offs[0].is_upward);
}

TEST_CASE("a bounce that travels loops as a path, though its pose does not") {
  const PlayedClip played(moving_box().key_position("box", {{0, 0, 3}, {10, 1, 0}, {20, 2, 3}}));
  CHECK_FALSE(is_loop(played.run));
  // Three laps of 20 drawings, of which the middle one counts.
  const BodyMotion& body = only_body(played);
  CHECK(body.path.samples.size() == 60);
  REQUIRE(body.landings.size() == 1);
  CHECK(body.landings[0].touch == 30);
}

TEST_CASE("stretch is the product of all scale, and is blamed on the most uneven") {
  const PlayedClip played(moving_box()
                              .bone("hat", "box")
                              .key_scale("box", {{0, 1, 1}, {30, 2, 1}})
                              .key_scale("hat", {{0, 1, 1}, {30, 1.5, 1}}));
  const Pose pose = played.run.player.pose(1);
  const auto stretch = drawn_stretch(played.rig, pose, played.run.player.pose(1, played.run.rest_scale()), 1);
  REQUIRE(stretch.has_value());
  CHECK(unevenness(stretch->factors, 2) == Approx(std::log(2 * 1.5)));
  StretchBlame blame;
  blame.find(played.run, pose);
  CHECK(source_name(played.rig, blame.of(1).source) == "box");
}

}  // namespace
}  // namespace riglint
