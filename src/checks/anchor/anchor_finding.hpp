// What an anchor's finding says, and which remedies a rigger could follow.
#pragma once

#include "checks/anchor/slip.hpp"
#include "checks/finding.hpp"

namespace riglint {

/// With no frames yet. `frame` is on the slip's worst.
Finding anchor_finding(const ClipRun& run, Frame& frame, const Slip& slip, const SlipCause& cause,
                       double limit);

}  // namespace riglint
