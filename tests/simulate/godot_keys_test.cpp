#include <doctest/doctest.h>

#include <cmath>
#include <initializer_list>
#include <vector>

#include "math/rotation.hpp"
#include "simulate/godot/keys.hpp"
#include "simulate/godot/sample_times.hpp"

namespace riglint::importer {
namespace {

using Times = std::vector<double>;

/// Of keys one second apart.
Times times_kept(KeyTrack track, std::initializer_list<Value> values, const OptimiserLimits& limits = {}) {
  for (const Value& value : values) track.add(static_cast<double>(track.keys.size()), value);
  optimise(track, limits);
  Times times_s;
  times_s.reserve(track.keys.size());
  for (const Key& key : track.keys) times_s.push_back(key.time_s);
  return times_s;
}

Value along_x(float x) { return {x, 0, 0, 0}; }

Value turned_about_z(double degrees) {
  return {0, 0, std::sin(to_radians(degrees) / 2), std::cos(to_radians(degrees) / 2)};
}

TEST_CASE("Godot's optimiser deletes an even move out and back, but of a weight or a step") {
  const auto pulse = {along_x(0), along_x(1), along_x(0), along_x(3)};
  CHECK(times_kept({}, pulse) == Times{0, 2, 3});
  CHECK(times_kept({.kind = KeyTrack::Kind::weight}, pulse) == Times{0, 1, 2, 3});
  CHECK(times_kept({.is_stepped = true}, pulse) == Times{0, 1, 2, 3});
}

TEST_CASE("Godot's optimiser keeps a key at which the speed changes by over its limit") {
  // 1 / 1.009 is over 0.99, and 1 / 1.011 under it.
  CHECK(times_kept({}, {along_x(0), along_x(1), along_x(2.009F)}) == Times{0, 2});
  CHECK(times_kept({}, {along_x(0), along_x(1), along_x(2.011F)}) == Times{0, 1, 2});
  CHECK(times_kept({}, {along_x(0), along_x(1), along_x(2.5F)}, {.velocity_share = 0.4}) == Times{0, 2});
}

TEST_CASE("Godot's optimiser leaves one key of a still track, and enough of a half turn") {
  CHECK(times_kept({}, {along_x(1), along_x(1.0004F), along_x(1.0008F)}) == Times{0});
  const KeyTrack turns{.kind = KeyTrack::Kind::rotation};
  CHECK(times_kept(turns, {turned_about_z(10), turned_about_z(95), turned_about_z(180)}) == Times{0, 2});
  CHECK(times_kept(turns, {turned_about_z(10), turned_about_z(105), turned_about_z(200)}) == Times{0, 1, 2});
}

TEST_CASE("Godot samples glTF evenly and at the end, and FBX between keys only where the way bends") {
  CHECK(even_times_s({0, 0.6}, 4) == Times{0, 0.25, 0.5, 0.6});
  const Curve line{.times_s = {0, 1}, .values = {0, 1}};
  Times straight;
  Times bent;
  add_baked_times(line, false, 4, straight);
  add_baked_times(line, true, 4, bent);
  CHECK(straight == Times{0, 1});
  CHECK(bent == Times{0, 1, 0.25, 0.5, 0.75});
}

}  // namespace
}  // namespace riglint::importer
