// Two equal keys say "hold this value". Automatic or imported tangents can still swing the curve between
// them, and the keys then look right while the part pulses.
#pragma once

#include <vector>

#include "measure/clip_run.hpp"

namespace riglint {

/// Keys are rounded and eases are soft, so a smaller swing is no fault. It is the default of a limit.
constexpr double least_overshoot = 0.02;

/// A scale curve's swing between two equal keys.
struct Overshoot {
  NodeId node = no_id;
  double start_s = 0;
  double end_s = 0;
  double peak_s = 0;
  double ratio = 1;  // at the peak, over the keys' value
};

/// Those that swing by more than this share.
std::vector<Overshoot> find_overshoots(const ClipRun& run, double least_share = least_overshoot);

/// Whether the source's tangents, and not its keys, make its scale at this time.
bool is_overshooting(const ClipRun& run, ScaleSource source, double time_s);

}  // namespace riglint
