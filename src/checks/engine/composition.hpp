// An engine may compose a node with its parent otherwise than the file does. This finds which scale is to
// blame for that gap, and the remedies that fit it in that engine.
#pragma once

#include "checks/finding.hpp"
#include "measure/engine_gap.hpp"

namespace riglint {

/// For the frame on which `gap` was measured. It has no severity, limit or frames yet. A remedy that changes
/// the import is offered only where it would leave less than `sound_share` on that frame.
Finding engine_finding(const ClipRun& run, const PoseRules& rules, std::size_t frame_index,
                       const Displacement& gap, double sound_share);

}  // namespace riglint
