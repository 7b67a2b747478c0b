// No file marks its landings and take-offs, so they are read from a body's path: a fall that stops, and a
// fast start from a standstill. Lengths are in the body's own heights and times in seconds, so that neither
// units nor frame rate matter.
#pragma once

#include <optional>
#include <vector>

#include "measure/motion/path.hpp"

namespace riglint {

constexpr double jump_speed_ratio = 1.15;  // an even bounce can measure this much, by where its keys fall

/// Samples in a row that are all squashed, or all stretched.
struct StretchSpan {
  std::size_t first = 0;
  std::size_t peak = 0;
  std::size_t last = 0;
  double size = 0;  // how far the peak is from rest: 0.3 for a squash to 0.7
};

/// The end of a fall. Speeds are in the body's heights a second, and indices are into its path.
struct Landing {
  std::size_t touch = 0;
  std::size_t leave = 0;  // the last sample on the ground
  std::size_t until = 0;  // where the next landing touches, or the path ends
  double speed = 0;
  double exit_speed = 0;  // upwards, as it leaves
  double crouch = 0;      // share of its height by which it sinks with no scale, as on bent knees
  std::optional<StretchSpan> squash;
  std::optional<StretchSpan> rebound;

  [[nodiscard]] double depth() const { return squash ? squash->size : 0; }
  /// It leaves clearly faster than it came, so its squash and stretch belong to a new jump.
  [[nodiscard]] bool springs_off() const { return exit_speed > jump_speed_ratio * speed; }
};

/// A jump or dash from a standstill, or back the way it came.
struct TakeOff {
  std::size_t start = 0;  // the last sample before it moves
  double speed = 0;       // in its first `drawing_s`
  double wind_up = 0;     // the most that it went the other way or crouched, as a share of its height
  bool is_upward = false;
};

std::vector<Landing> find_landings(const Rig& rig, const Drawings& drawings, const BodyPath& path);
std::vector<TakeOff> find_take_offs(const Rig& rig, const Drawings& drawings, const BodyPath& path);

}  // namespace riglint
