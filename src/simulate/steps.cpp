#include "simulate/steps.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

/// To make a step in a smooth track, exporters add a key up to this long before the one on the frame.
constexpr double longest_step_s = 0.002;

bool changes_at(const Curve& curve, std::size_t key) {
  const double* value = &curve.values[key * curve.width];
  return !std::equal(value - curve.width, value, value);
}

}  // namespace

bool steps_at(const Curve& curve, std::size_t key) {
  if (key == 0) return curve.before.mode == Extrapolation::Mode::absent;
  return (interpolation_after(curve, key - 1) == Interpolation::step ||
          curve.times_s[key - 1] == curve.times_s[key]) &&
         changes_at(curve, key);
}

double just_before_s(const Clip& clip, double time_s) {
  constexpr double moment_s = 1e-4;
  return clip.float32_times ? std::nextafter(static_cast<float>(time_s), -HUGE_VALF) : time_s - moment_s;
}

std::vector<Step> find_steps(const Clip& clip) {
  std::vector<Step> steps;
  const auto add_at = [&](double time_s) { steps.push_back({just_before_s(clip, time_s), time_s}); };
  for_each_track_list(clip, [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      const std::vector<double>& times_s = track.curve.times_s;
      for (std::size_t key = 0; key < times_s.size(); ++key) {
        if (steps_at(track.curve, key)) {
          add_at(times_s[key]);
        } else if (key > 0 && changes_at(track.curve, key)) {
          if (interpolation_after(track.curve, key - 1) == Interpolation::step_next) {
            add_at(times_s[key - 1] + longest_step_s);
          }
          if (times_s[key] - times_s[key - 1] <= longest_step_s) {
            steps.push_back({times_s[key - 1], times_s[key]});
          }
        }
      }
    }
  });
  const double first_frame = std::round(clip.start_s * clip.fps);
  for (int held = clip.step; clip.step > 1 && (first_frame + held) / clip.fps <= clip.end_s;
       held += clip.step) {
    add_at((first_frame + held) / clip.fps);
  }
  std::erase_if(steps,
                [&](const Step& step) { return step.before_s < clip.start_s || step.after_s > clip.end_s; });
  std::ranges::sort(steps, {}, [](const Step& step) { return std::pair(step.after_s, step.before_s); });
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  return steps;
}

}  // namespace riglint
