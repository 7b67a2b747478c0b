// Godot's AnimationPlayer leaves alone what a clip has no track for, as does a Unity state with Write
// Defaults off. So the scale on which one clip ends stays through the next, if that one does not key it. The
// finding belongs to the clip that is drawn wrongly.
#pragma once

#include <vector>

#include "checks/check.hpp"
#include "measure/islands.hpp"

namespace riglint {

/// Whether the game may keep what one clip leaves through another.
bool may_leak_into(const Rig& rig, const Clip& before, const Clip& next);

/// The islands of some nodes, and of their figures.
IslandList islands_of(const RigRun& run, const std::vector<NodeId>& nodes);

/// For each chosen clip, the worst that any clip of the rig leaves in it, where that is over `limit_share`.
std::vector<Finding> find_left_overs(const RigRun& run, double limit_share);

/// The finding's clip, as it plays after the one that leaks into it.
SecondPose pose_with_left_over(const ClipRun& run, const Finding& finding);

}  // namespace riglint
