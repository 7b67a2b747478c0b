// Keys are in seconds, and findings in the frames that the animator sees. This is the one mapping between
// them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "rig/clip.hpp"

namespace riglint {

/// Exporters round key times, to floats or to four decimals. A frame may be sampled this late, to meet one.
constexpr double key_rounding_s = 1e-4;

/// The moments at which a clip is sampled: every frame from its start, and one at its end.
class Timeline {
 public:
  /// The rest pose: one frame, numbered 0.
  Timeline() = default;
  /// At the clip's own rate, unless another is given. Fails where there would be too many frames.
  explicit Timeline(const Clip& clip, std::optional<double> fps = {});

  [[nodiscard]] double fps() const { return fps_; }
  [[nodiscard]] std::size_t size() const { return times_s_.size(); }
  [[nodiscard]] double time_s(std::size_t index) const { return times_s_[index]; }
  /// The number that the artist's timeline shows.
  [[nodiscard]] int frame(std::size_t index) const { return first_frame_ + static_cast<int>(index); }
  [[nodiscard]] std::size_t index_of(int frame) const {
    return static_cast<std::size_t>(frame - first_frame_);
  }
  /// The same, but the last for a frame that the clip does not have.
  [[nodiscard]] std::size_t index_or_last(int frame) const { return std::min(index_of(frame), size() - 1); }

 private:
  void snap_to_keys(const std::vector<Track>& tracks);

  double fps_ = 30;
  int first_frame_ = 0;
  std::vector<double> times_s_{0.0};
};

}  // namespace riglint
