// A rigger resizes a rig by one static scale, and the format does not pass it on: a skinned mesh takes no
// notice of its own node, and a bone that inherits no scale is left at its old size.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// For the rest pose.
std::vector<Finding> find_ignored_scales(const ClipRun& run);

}  // namespace riglint
