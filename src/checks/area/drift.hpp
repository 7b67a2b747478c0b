// A figure that ends a clip at another size than it began has drifted, and in a loop it pops at the seam.
// Only the first and last frames need a silhouette, unless there is a finding.
#pragma once

#include <vector>

#include "checks/check.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// `limit` is the share by which the size ratio may change.
std::vector<Finding> find_drift(const ClipRun& run, double limit);

/// The size ratio of the finding's figure, over that on the first frame.
Gauge drift_gauge(const ClipRun& run, const Limits& limits, const Finding& finding);

}  // namespace riglint
