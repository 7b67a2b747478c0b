// One finding for each node whose scale curve swings between equal keys, told at its widest swing.
#pragma once

#include <vector>

#include "checks/check.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// `limit` is the share by which a curve may swing.
std::vector<Finding> overshoot_findings(const ClipRun& run, double limit);

/// The node's scale over that of the equal keys round it, and 1 between other keys.
Gauge overshoot_gauge(const ClipRun& run, const Limits& limits, const Finding& finding);

}  // namespace riglint
