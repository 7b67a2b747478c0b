// What an anchor's finding says, and which remedies a rigger could follow.
#pragma once

#include <string_view>

#include "checks/anchor/slip.hpp"
#include "checks/finding.hpp"

namespace riglint {

/// The kind of finding that such an anchor gives.
std::string_view anchor_kind_name(Anchor::Kind kind);

/// Whether a finding was measured on this anchor.
bool is_subject_of(const Anchor& anchor, const Finding& finding);

/// With no frames yet. `frame` is on the slip's worst.
Finding anchor_finding(const ClipRun& run, Frame& frame, const Slip& slip, const SlipCause& cause,
                       double limit);

}  // namespace riglint
