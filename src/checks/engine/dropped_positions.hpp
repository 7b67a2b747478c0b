// A Humanoid clip holds how each bone of the avatar turns, and where the hips are. So stretch that is keyed
// as positions is lost, just as stretch that is keyed as scale.
#pragma once

#include <optional>
#include <vector>

#include "checks/check.hpp"
#include "measure/engine_gap.hpp"

namespace riglint {

class DroppedPositions {
 public:
  DroppedPositions(const ClipRun& run, double limit_share);

  /// Returns the frame's gap, as a share of the height.
  double observe(Frame& frame);
  std::optional<Finding> finish();

 private:
  const ClipRun& run_;
  double limit_share_;
  PoseRules rules_;
  std::optional<EngineGap> gap_;  // none where the clip loses nothing
  Displacement worst_;
  std::size_t worst_index_ = 0;
  std::vector<FrameRange> frames_;
};

SecondPose pose_without_positions(const ClipRun& run, const Finding& finding);

}  // namespace riglint
