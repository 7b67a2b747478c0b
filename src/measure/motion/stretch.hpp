// Scale reaches a part from its own keys, its ancestors and deformers, and the eye sees only their product.
// So stretch is read from the drawn matrix against the same at rest scale, and is then traced to a source.
#pragma once

#include <optional>
#include <vector>

#include "measure/clip_run.hpp"

namespace riglint {

/// How all scale together has changed what a node draws, with its axes in the world. Nothing where the node
/// is flat at rest scale, or has overflowed.
std::optional<PrincipalStretch> drawn_stretch(const Rig& rig, const Pose& played, const Pose& rest,
                                              NodeId node);

/// The log of the largest factor over the smallest.
double unevenness(const Vec3& factors, int dimensions);

/// For each node of a pose, the source that does most to change its shape.
class StretchBlame {
 public:
  struct Share {
    ScaleSource source;
    double size = 0;  // 0 where nothing changes its shape
  };
  using Measure = double (*)(const Vec3& factors, int dimensions);

  void find(const ClipRun& run, const Pose& pose, Measure measure = unevenness);
  [[nodiscard]] const Share& of(NodeId node) const {
    return by_pass_[node].size > by_node_[node].size ? by_pass_[node] : by_node_[node];
  }

 private:
  std::vector<Share> by_node_;
  std::vector<Share> by_pass_;
};

}  // namespace riglint
