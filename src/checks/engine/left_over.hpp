// Godot's AnimationPlayer leaves alone what a clip has no track for. So the scale on which one clip ends
// stays through the next, if that one does not key it. The finding belongs to the clip that is drawn wrongly.
#pragma once

#include <vector>

#include "checks/check.hpp"

namespace riglint {

/// For each chosen clip, the worst that any clip of the rig leaves in it, where that is over `limit_share`.
std::vector<Finding> find_left_overs(const RigRun& run, double limit_share);

/// The finding's clip, as it plays after the one that leaks into it.
SecondPose pose_with_left_over(const ClipRun& run, const Finding& finding);

}  // namespace riglint
