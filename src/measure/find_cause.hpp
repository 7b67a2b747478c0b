#pragma once

#include <functional>
#include <vector>

#include "measure/clip_run.hpp"

namespace riglint {

/// The node that a source scales, or the first of several; none for a pass over the whole rig.
NodeId scaled_node(const Rig& rig, ScaleSource source);

/// The point in the world about which a source scales.
Vec3 pivot_of(const Rig& rig, const Pose& pose, ScaleSource source);

/// The candidate most to blame for a fault, whose size with given sources held is `fault_with`. A cause both
/// mends the fault when it is held, and makes it when it plays alone. Long lists are halved, so that the
/// search costs a few poses however many bones are scaled. Of equals, the earliest wins. There must be a
/// candidate.
ScaleSource find_cause(const ClipRun& run, std::vector<ScaleSource> candidates,
                       const std::function<double(const Held&)>& fault_with);

}  // namespace riglint
