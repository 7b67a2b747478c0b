// One finding for each node whose scale curve swings between equal keys, told at its widest swing.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// `limit` is the share by which a curve may swing.
std::vector<Finding> overshoot_findings(const ClipRun& run, double limit);

}  // namespace riglint
