// A walk with root motion ends a stride from where it began, and is still the same pose. Travel is that
// movement of a figure as a whole, found from the hierarchy and with no names.
#pragma once

#include "measure/clip_run.hpp"

namespace riglint {

/// The first, middle and last frames of a clip. All its figures share them.
struct ClipEnds {
  explicit ClipEnds(const ClipRun& run);

  Pose first;
  Pose middle;
  Pose last;
};

/// The lowest node that carries all of a figure; `no_id` where it hangs from several top-level nodes.
NodeId common_ancestor(const RigFacts& facts, const Figure& figure);

/// All movement of the root along the floor is travel. A rise, or a turn about the up axis, is travel only
/// where it is large and builds up over the clip, as on a ladder or round a corner.
class Travel {
 public:
  Travel(const RigFacts& facts, const Figure& figure, const ClipEnds& ends);

  /// The node that carries the figure away; `no_id` in a clip that plays in place.
  [[nodiscard]] NodeId root() const { return root_; }
  [[nodiscard]] bool turns() const { return turns_; }

  /// Takes a point of the first frame as far as the figure has travelled in this pose.
  [[nodiscard]] Affine up_to(const Pose& pose) const;

 private:
  Vec3 up_;
  NodeId root_ = no_id;
  NodePose start_;
  bool climbs_ = false;
  bool turns_ = false;
};

/// How far a node has turned about the up axis between two poses, from -π to π.
double yaw_rad(const NodePose& from, const NodePose& to, const Vec3& up);

/// Whether a node's own values differ between two poses by more than rounding. `height` is its figure's.
bool differs_locally(const RigFacts& facts, NodeId node, const Pose& a, const Pose& b, double height);

}  // namespace riglint
