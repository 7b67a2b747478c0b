#pragma once

#include <vector>

#include "measure/clip_run.hpp"
#include "simulate/skinning.hpp"

namespace riglint {

/// The moments at which a clip shows a new picture. They follow its own rate and step, whatever rate it is
/// sampled at, because timing is judged on what the animator made.
class Drawings {
 public:
  explicit Drawings(const ClipRun& run);

  [[nodiscard]] std::size_t size() const { return (timeline_.size() + step_ - 1) / step_; }
  [[nodiscard]] double time_s(std::size_t index) const { return timeline_.time_s(index * step_); }
  [[nodiscard]] double each_s() const { return static_cast<double>(step_) / timeline_.fps(); }
  /// How many drawings last about this long; at least one.
  [[nodiscard]] std::size_t count_in(double duration_s) const;
  /// The frames that show it, numbered as in reports.
  [[nodiscard]] FrameRange frames(std::size_t index) const;

 private:
  const ClipRun& run_;
  Timeline timeline_;
  std::size_t step_;
};

/// A pose, with its vertices worked out only if they are asked for.
class Sketch {
 public:
  explicit Sketch(const ClipRun& run) : run_(&run) {}

  void take(double time_s, const Held& held);
  [[nodiscard]] const Pose& pose() const { return pose_; }
  const PosedMesh& mesh();

 private:
  const ClipRun* run_;
  Pose pose_;
  PosedMesh mesh_;
  bool skinned_ = false;
};

}  // namespace riglint
