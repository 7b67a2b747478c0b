// Angles blend as plain numbers, so from a key at 170° to one at -170° a joint goes the long way round. That
// is an accident where the short way would fit the keys on either side, and a spin where it would not.
#pragma once

#include <vector>

#include "rig/clip.hpp"

namespace riglint {

/// The least that a wrapped angle swings by: a turn, less the most that it moves between two keys.
constexpr double least_wrap_deg = 270;

struct EulerWrap {
  std::size_t key = 0;        // the swing is from this one to the next
  std::size_t component = 0;  // of the curve
  double swing_deg = 0;
};

/// None for a track of anything but Euler angles.
std::vector<EulerWrap> find_wraps(const Track& track);

/// With a whole turn added to, or taken from, the keys after each wrap.
Track unwrapped(Track track, const std::vector<EulerWrap>& wraps);

}  // namespace riglint
