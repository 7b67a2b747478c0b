// Godot's AnimationTree gives each value that any clip keys a value in every clip: the one in RESET, or with
// none there, zero. So a clip that lacks a scale track hides the node, and one that lacks a position track
// puts it at its parent's origin.
#pragma once

#include <vector>

#include "checks/check.hpp"

namespace riglint {

/// What the engine plays in a clip for want of a key in RESET: a track of zeros for each value that only
/// other clips of its player key.
std::vector<Track> zeroed_tracks(const Rig& rig, const Clip& clip);

/// One finding for each chosen clip that those move by over `limit_share`.
std::vector<Finding> find_zeroed(const RigRun& run, double limit_share);

/// The finding's clip, with those tracks.
SecondPose pose_with_zeros(const ClipRun& run);

}  // namespace riglint
