// A jump is a move from one frame to the next that the motion around it does not account for. Loops have
// them at their seam, and any clip can have one after a first frame that was left in the rest pose.
#pragma once

#include <vector>

#include "measure/clip_run.hpp"

namespace riglint {

/// Of one point of a figure.
struct Jump {
  Vec3 from{0.0};
  NodeId owner = no_id;  // the node that moves it most
  double length = 0;
};

Jump farthest_jump(Snapshot& from, Snapshot& to, const Figure& figure);

/// The topmost node that changes between two poses, and carries the point a good part of its jump, `travel`
/// aside. `no_id` if none does. `height` is the figure's.
NodeId carrier_of(const RigFacts& facts, const Jump& jump, const Pose& from, const Pose& to,
                  const Affine& travel, double height);

struct RestFrameLimits {
  double least_share = 0.05;  // of the height
  double least_ratio = 3;     // of the first step to each of the next
};

/// A figure that is in its rest pose on the clip's first key, and elsewhere from the next frame on.
struct RestFrame {
  NodeId cause = no_id;
  NodeId node = no_id;  // that jumps farthest
  double share_of_height = 0;
  std::size_t next_index = 0;  // of the frame after it, in the run's timeline
};

/// Most clips are cleared by a look at their first keys, and are not posed.
std::vector<RestFrame> find_rest_frames(const ClipRun& run, const RestFrameLimits& limits);

}  // namespace riglint
