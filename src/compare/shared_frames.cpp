#include "compare/shared_frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simulate/steps.hpp"
#include "support/capacity.hpp"

namespace riglint {
namespace {

/// Times this near, as a share of a frame, are one frame. Files round them.
constexpr double same_frame_share = 0.02;
/// Exporters round a step's time, or spread it over up to 2 ms. This far from it, both versions are clear of
/// that.
constexpr double step_margin_s = 0.003;
/// A clip with more steps than this between two frames is sampled at the first few.
constexpr std::size_t most_moments_in_a_frame = 8;

}  // namespace

SharedClock::SharedClock(const Both<const Clip*>& clips, const Both<double>& starts_s,
                         std::optional<double> fps)
    : clips_(clips), starts_s_(starts_s) {
  if (clips[old_side] == nullptr) return;
  timelines_ = {Timeline(*clips[old_side], fps), Timeline(*clips[new_side], fps)};
  const double slower = std::min(timelines_[old_side].fps(), timelines_[new_side].fps());
  const double rate = std::max(timelines_[old_side].fps(), timelines_[new_side].fps());
  const double count =
      std::ceil(std::max(length_s(old_side), length_s(new_side)) * rate - same_frame_share) + 1;
  capacity::require(count, capacity::clip_frames,
                    fmt::format("clip \"{}\" at {:g} frames a second", clips[new_side]->name, rate));
  constexpr double last_number = 1e9;
  frames_ = {starts_s[old_side],
             starts_s[new_side],
             rate,
             slower,
             static_cast<int>(std::clamp(std::round(starts_s[old_side] * rate), -last_number, last_number)),
             static_cast<std::size_t>(std::max(count, 1.0))};
  find_moments_beside_steps();
}

void SharedClock::find_moments_beside_steps() {
  const double margin_s = std::max(step_margin_s, 2 * same_frame_share / frames_.fps);
  std::vector<Step> steps;
  for (const std::size_t side : both_sides) {
    for (const Step& step : find_steps(*clips_[side])) {
      steps.push_back({step.before_s - starts_s_[side], step.after_s - starts_s_[side]});
    }
  }
  std::ranges::sort(steps, {}, &Step::before_s);
  // Steps that lie within the margin of each other are one.
  for (std::size_t i = 0; i < steps.size();) {
    beside_steps_s_.push_back(steps[i].before_s - margin_s);
    double end_s = steps[i].after_s;
    for (++i; i < steps.size() && steps[i].before_s < end_s + 2 * margin_s; ++i) {
      end_s = std::max(end_s, steps[i].after_s);
    }
    beside_steps_s_.push_back(end_s + margin_s);
  }
}

std::span<const double> SharedClock::moments_beside_steps_s(std::size_t index) const {
  if (index + 1 >= frames_.count) return {};
  const auto from_frame = [&](std::size_t frame) {
    return std::ranges::lower_bound(beside_steps_s_, static_cast<double>(frame) / frames_.fps);
  };
  const std::span<const double> moments_s(from_frame(index), from_frame(index + 1));
  return moments_s.first(std::min(moments_s.size(), most_moments_in_a_frame));
}

double SharedClock::length_s(std::size_t side) const {
  return clips_[side] == nullptr ? 0 : clips_[side]->end_s - starts_s_[side];
}

bool SharedClock::lengths_differ() const {
  return std::abs(length_s(old_side) - length_s(new_side)) * frames_.slower_fps > 1 - same_frame_share;
}

std::vector<double> SharedClock::moments_s(std::size_t index) const {
  const double own_s = static_cast<double>(index) / frames_.fps;
  const double slower_s = std::round(own_s * frames_.slower_fps) / frames_.slower_fps;
  const double frames_apart = std::abs(slower_s - own_s) * frames_.fps;
  if (frames_apart < same_frame_share || frames_apart > 0.5 + same_frame_share) return {own_s};
  return {own_s, slower_s};
}

double SharedClock::time_s(std::size_t side, double moment_s) const {
  if (clips_[side] == nullptr) return 0;
  const double time_s = std::clamp(starts_s_[side] + moment_s, clips_[side]->start_s, clips_[side]->end_s);
  // A timeline knows where rounding put the key of each frame.
  const Timeline& timeline = timelines_[side];
  const double place = std::round(time_s * timeline.fps()) - timeline.frame(0);
  const double frame_s = timeline.time_s(
      static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(timeline.size() - 1))));
  return std::abs(frame_s - time_s) * frames_.fps < same_frame_share ? frame_s : time_s;
}

double first_moving_key_s(const Clip& clip) {
  double first_s = HUGE_VAL;
  for (const Track& track : clip.tracks) {
    if (track.curve.times_s.size() > 1) first_s = std::min(first_s, track.curve.times_s.front());
  }
  return first_s < clip.end_s && clip.layers.empty() ? std::max(first_s, clip.start_s) : clip.start_s;
}

}  // namespace riglint
