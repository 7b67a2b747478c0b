// Two clips are played side by side, each from its own start, and the shorter holds its last pose. They
// are compared on frames, since baking a curve changes what lies between; but also beside each step, since a
// game draws there too.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compare/difference.hpp"
#include "compare/versions.hpp"
#include "simulate/timeline.hpp"

namespace riglint {

/// The times at which two clips are compared. With no clips, the one moment of the rest pose.
class SharedClock {
 public:
  /// `fps` replaces both clips' own rates. Fails where there would be too many frames.
  SharedClock(const Both<const Clip*>& clips, const Both<double>& starts_s, std::optional<double> fps);

  [[nodiscard]] const SharedFrames& frames() const { return frames_; }
  [[nodiscard]] double length_s(std::size_t side) const;
  /// Resampling at another rate moves the end by less than a frame.
  [[nodiscard]] bool lengths_differ() const;

  /// Since the start: that frame's time, and that of any frame of the slower clip which is nearest to it.
  [[nodiscard]] std::vector<double> moments_s(std::size_t index) const;
  /// Those after that frame and before the next, on either side of a step in either clip.
  [[nodiscard]] std::span<const double> moments_beside_steps_s(std::size_t index) const;
  /// In a side's own clip.
  [[nodiscard]] double time_s(std::size_t side, double moment_s) const;

 private:
  void find_moments_beside_steps();

  Both<const Clip*> clips_;
  Both<double> starts_s_;
  Both<Timeline> timelines_;
  SharedFrames frames_;
  std::vector<double> beside_steps_s_;  // rising
};

/// When the first key of a track that changes comes. A glTF clip starts at 0 even if the artist's timeline
/// started at frame 1.
double first_moving_key_s(const Clip& clip);

}  // namespace riglint
