// Nodes and vertices are matched by where they are, so both rigs must first stand alike. No one pose does
// that for every change: the rest pose may be what was edited, or only the frame that was on screen. So there
// are several to try, the likeliest first.
#pragma once

#include <span>
#include <vector>

#include "compare/match_clips.hpp"
#include "compare/versions.hpp"

namespace riglint {

using MeetingPose = Both<Pose>;

/// The rest poses, with every part shown and no morph on; then the starts of a few clips that both rigs have.
std::vector<MeetingPose> meeting_poses(const Versions& versions, std::span<const ClipPair> clips);

/// The new rig put on the old one's skeleton, in two ways: every matched node on its match, and only the
/// bones, each at its own size. `old_node_of` is for each new node.
std::vector<MeetingPose> on_old_skeleton(const Versions& versions, const MeetingPose& rest,
                                         std::span<const NodeId> old_node_of);

}  // namespace riglint
