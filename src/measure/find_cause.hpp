// A cause both mends the fault when it is held, and makes it when it plays alone. So it is found by trial.
#pragma once

#include <functional>
#include <vector>

#include "measure/clip_run.hpp"

namespace riglint {

/// The candidate most to blame for a fault, whose size with given sources held is `fault_with`. Long lists
/// are halved, so that the search costs a few poses however many bones are scaled. Of equals, the earliest
/// wins. There must be a candidate.
ScaleSource find_cause(const ClipRun& run, std::vector<ScaleSource> candidates,
                       const std::function<double(const Held&)>& fault_with);

}  // namespace riglint
