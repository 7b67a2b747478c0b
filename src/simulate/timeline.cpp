#include "simulate/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "support/capacity.hpp"

namespace riglint {

Timeline::Timeline(const Clip& clip, std::optional<double> fps) : fps_(fps.value_or(clip.fps)) {
  // Key times are often floats, or rounded, and so end just past their frame.
  const double rounding_frames = std::clamp(1e-4 * fps_, 0.001, 0.1);
  const double first = std::floor(clip.start_s * fps_ + rounding_frames);
  const double count = std::max(std::ceil(clip.end_s * fps_ - rounding_frames) - first, 0.0) + 1;
  const std::string place =
      fmt::format("clip \"{}\", which {}ends at {:g} s", clip.name,
                  clip.start_s < 0 ? fmt::format("starts at {:g} s and ", clip.start_s) : "", clip.end_s);
  capacity::require(count, capacity::clip_frames, place);
  if (std::abs(first) > 1e9) fail(ErrorCode::too_large, "{}: its frame numbers are past a billion", place);

  first_frame_ = static_cast<int>(first);
  times_s_.resize(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < size(); ++i) {
    times_s_[i] = std::clamp(frame(i) / fps_, clip.start_s, clip.end_s);
  }
  for_each_track_list(clip, [this](const std::vector<Track>& tracks) { snap_to_keys(tracks); });
}

/// A stepped key that was rounded to just after its frame would show a frame late, and a one-frame squash not
/// at all; so the frame is sampled at that key.
void Timeline::snap_to_keys(const std::vector<Track>& tracks) {
  const std::vector<double>* last_seen = nullptr;
  for (const Track& track : tracks) {
    if (last_seen != nullptr && *last_seen == track.curve.times_s) continue;
    if (track.curve.times_s.size() > 1) last_seen = &track.curve.times_s;
    for (const double key_s : track.curve.times_s) {
      const double place = key_s * fps_ - first_frame_;
      if (!(place > 0 && place < static_cast<double>(size()))) continue;
      const auto index = static_cast<std::size_t>(place);
      if (key_s - frame(index) / fps_ <= key_rounding_s) times_s_[index] = std::max(times_s_[index], key_s);
    }
  }
}

}  // namespace riglint
