// Most clips only move and turn the bones of an evenly scaled rig. Their keys show that, and then no pose can
// show a fault of scale.
#pragma once

#include <optional>

#include "measure/clip_run.hpp"

namespace riglint {

/// For a clip that scales nothing, and keeps to numbers that cannot overflow: a skew that no node passes on
/// any frame. Nothing for any other clip, or for the rest pose.
std::optional<double> most_skew_if_rigid_deg(const ClipRun& run);

}  // namespace riglint
