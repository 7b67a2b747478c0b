// A drawing is a moment at which a clip shows a new picture. Drawings follow the clip's own rate and step,
// whatever rate it is sampled at, because timing is judged on what the animator made.
#pragma once

#include <cstddef>

#include "measure/clip_run.hpp"

namespace riglint {

/// One drawing on twos: the least time over which a speed reads.
constexpr double drawing_s = 1.0 / 12;
/// One drawing on threes: stepped keys hold this long while they move.
constexpr double longest_step_s = 0.125;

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

}  // namespace riglint
