// A cause both mends the fault when it is held, and makes it when it plays alone. So it is found by trial.
#pragma once

#include <functional>
#include <vector>

#include "measure/clip_run.hpp"

namespace riglint {

/// The candidate most to blame, where `blame_of` weighs a group of them. Long lists are halved, so that the
/// search costs a few poses however many bones are scaled. Of equals, the earliest wins. There must be a
/// candidate.
ScaleSource most_to_blame(std::vector<ScaleSource> candidates,
                          const std::function<double(const std::vector<ScaleSource>&)>& blame_of);

/// The same for a fault whose size with given sources held at rest is `fault_with`.
ScaleSource find_cause(const ClipRun& run, std::vector<ScaleSource> candidates,
                       const std::function<double(const FrozenScales&)>& fault_with);

}  // namespace riglint
