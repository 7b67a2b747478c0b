// A figure that ends a clip at another size than it began has drifted, and in a loop it pops at the seam.
// Only the first and last frames need a silhouette, unless there is a finding.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// `limit` is the share by which the size ratio may change.
std::vector<Finding> find_drift(const ClipRun& run, double limit);

}  // namespace riglint
