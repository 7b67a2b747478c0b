#include "formats/gltf/frame_rate.hpp"

#include <doctest/doctest.h>

#include <cmath>

namespace riglint::gltf {
namespace {

using Times = std::vector<double>;
using Rates = std::vector<double>;

/// A key on every frame, in single precision as a file holds it.
Times baked(double fps, int count, double start_s = 0) {
  Times times_s(count);
  for (int frame = 0; frame < count; ++frame) times_s[frame] = static_cast<float>(start_s + frame / fps);
  return times_s;
}

/// For a file whose clips have one channel each.
Rates rates_of(const std::vector<Times>& clips) {
  std::vector<KeyTimes> lists(clips.size());
  for (std::size_t i = 0; i < clips.size(); ++i) lists[i].emplace_back(clips[i]);
  return infer_frame_rates(lists);
}

double rate_of(const Times& times_s) { return rates_of({times_s})[0]; }

}  // namespace

TEST_CASE("baked keys give their frame rate") {
  for (const double fps :
       {30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 30 / 1.001, 24 / 1.001, 60 / 1.001, 120.0, 90.0}) {
    CHECK(rate_of(baked(fps, 100)) == fps);
  }
  CHECK(rate_of(baked(24, 20'000)) == 24);
  CHECK(rate_of(baked(12, 20)) == 24);  // on twos
  CHECK(rate_of(baked(24, 30, 0.0333)) == 24);
}

TEST_CASE("the frame rate survives rounding to milliseconds, and an end between frames") {
  for (const double fps : {24.0, 30.0, 60.0}) {
    Times times_s = baked(fps, 40);
    for (double& time_s : times_s) time_s = static_cast<float>(std::round(time_s * 1000) / 1000);
    CHECK(rate_of(times_s) == fps);
    times_s.push_back(times_s.back() + 0.007);
    CHECK(rate_of(times_s) == fps);
  }
}

TEST_CASE("keys before time 0 give their frame rate, even rounded to milliseconds") {
  for (const double fps : {24.0, 25.0, 30.0, 60.0}) {
    Times times_s = baked(fps, 40, -25 / fps);
    CHECK(rate_of(times_s) == fps);
    for (double& time_s : times_s) time_s = static_cast<float>(std::round(time_s * 1000) / 1000);
    CHECK(rate_of(times_s) == fps);
  }
  CHECK(rate_of({-0.292, -0.125, 0}) == 24);  // frames -7, -3 and 0
}

TEST_CASE("sparse keys give the most common frame rate that fits") {
  CHECK(rate_of({0, 0.5, 1}) == 30);
  CHECK(rate_of({0, 0.25, 1}) == 24);
  CHECK(rate_of({0, 0.28, 1}) == 25);
  CHECK(rate_of({0, 7.0 / 60, 1}) == 60);
  CHECK(rate_of({0, 7.0 / 24 - 0.001, 7.0 / 24, 1}) == 24);  // a jump
}

TEST_CASE("keys that say nothing give 30 frames a second") {
  CHECK(infer_frame_rates(std::vector<KeyTimes>(1)) == Rates{30});
  CHECK(rate_of({0}) == 30);
  CHECK(rate_of({0, 0.1234, 0.3777, 0.9}) == 30);
}

TEST_CASE("a file's other clips settle a frame rate that is in doubt, and no other") {
  CHECK(rates_of({{0, 0.5, 1}, baked(24, 9), {0}}) == Rates{24, 24, 24});
  CHECK(rates_of({{0, 0.25, 1}, baked(60, 9)}) == Rates{60, 60});
  CHECK(rates_of({{0, 1, 2}, {0, 0.28, 1}}) == Rates{25, 25});
  CHECK(rates_of({baked(30, 9), baked(60, 9), baked(60, 9)}) == Rates{30, 60, 60});
  CHECK(rates_of({{0, 0.1, 1}, baked(24, 9)}) == Rates{30, 24});
}

}  // namespace riglint::gltf
