#include "simulate/mix_clips.hpp"

#include <doctest/doctest.h>

#include "helpers/rig_builder.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// Each clip keys both turns and the arm's shape. Only the first moves the arm, and the second is twice as
/// long.
Rig running_and_aiming() {
  RigBuilder rig;
  rig.bone("body").box(0, 0, 1, 1).shape("breath", std::vector<Vec3f>(4));
  rig.bone("arm", "body").box(0, 0, 1, 1).shape("fist", std::vector<Vec3f>(4));
  rig.clip("run").key_turn_deg("body", {{0, 0}, {30, 10}}).key_turn_deg("arm", {{0, 5}});
  rig.key_position("arm", {{0, 7, 0}}).key_shape(0, {{0, 0.1}}).key_shape(1, {{0, 0.2}});
  rig.clip("aim").key_turn_deg("body", {{0, 50}}).key_turn_deg("arm", {{0, 0}, {60, 90}});
  return rig.key_shape(0, {{0, 0.8}}).key_shape(1, {{0, 0.9}}).build();
}

Channels mixed_values(const Rig& rig, NodeId from, double time_s) {
  const Clip mix = mix_clips(rig, rig.clips[0], rig.clips[1], from);
  return Player(rig, &mix).pose(time_s).values;
}

TEST_CASE("a mix takes the upper clip's keys from its node down, and keeps all others") {
  const Channels values = mixed_values(running_and_aiming(), 1, 0.5);
  CHECK(values.nodes[0].euler_deg.z == doctest::Approx(5));
  CHECK(values.nodes[1].euler_deg.z == doctest::Approx(22.5));
  CHECK(values.nodes[1].translation.x == 7);
  CHECK(values.parameters == std::vector{0.1, 0.9});
}

TEST_CASE("a mix with no node takes the upper clip's keys wherever it has some") {
  const Channels values = mixed_values(running_and_aiming(), no_id, 0.5);
  CHECK(values.nodes[0].euler_deg.z == 50);
  CHECK(values.nodes[1].translation.x == 7);
  CHECK(values.parameters == std::vector{0.8, 0.9});
}

TEST_CASE("a mix starts its clips together, and lasts as long as the longer") {
  Rig rig = running_and_aiming();
  rig.clips[1].start_s = 0.5;
  const Clip mix = mix_clips(rig, rig.clips[0], rig.clips[1], 1);
  CHECK(mix.name == "run+aim");
  CHECK(mix.end_s == doctest::Approx(1.5));
  CHECK(mixed_values(rig, 1, 0).nodes[1].euler_deg.z == doctest::Approx(22.5));
  CHECK(mixed_values(rig, 1, 1.5).nodes[0].euler_deg.z == doctest::Approx(10));
}

TEST_CASE("a mix replaces the lower clip's layers too") {
  Rig rig = running_and_aiming();
  rig.clips[0].layers.push_back(
      {.composes_rotation = false, .tracks = {{Property::euler_deg, 1, 2, constant_curve({30})}}});
  CHECK(mixed_values(rig, 1, 0.5).nodes[1].euler_deg.z == doctest::Approx(22.5));
}

TEST_CASE("a mix is a known loop only if both of its clips are") {
  Rig rig = running_and_aiming();
  rig.clips[0].name = "run_loop";
  CHECK_FALSE(is_known_loop(mix_clips(rig, rig.clips[0], rig.clips[1])));
  rig.clips[1].loops = true;
  CHECK(is_known_loop(mix_clips(rig, rig.clips[0], rig.clips[1])));
}

}  // namespace
}  // namespace riglint
