#include "measure/overshoots.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/scale_sources.hpp"

namespace riglint {
namespace {

/// Enough to find a cubic's peak within 1%.
constexpr int samples_per_segment = 24;

/// Nothing where the two keys differ on any axis: that move is then the larger part of what is seen.
std::optional<Overshoot> swing_after(const Track& track, std::size_t key, double least_share) {
  const Curve& curve = track.curve;
  const std::span<const double> from(&curve.values[key * curve.width], curve.width);
  bool may_swing = false;
  for (std::size_t c = 0; c < curve.width; ++c) {
    const double to = curve.values[(key + 1) * curve.width + c];
    if (is_off_rest(to, from[c]) || to * from[c] <= 0 || std::abs(to) <= hiding_scale) return std::nullopt;
    const Handles& handles = curve.handles[key * curve.width + c];
    may_swing |= std::max(std::abs(handles.out_value - to), std::abs(handles.in_value - to)) >
                 least_share * std::abs(to);
  }
  if (!may_swing) return std::nullopt;
  Overshoot swing{track.target, curve.times_s[key], curve.times_s[key + 1]};
  std::array<double, 3> value{};
  for (int i = 1; i < samples_per_segment; ++i) {
    const double time_s = std::lerp(swing.start_s, swing.end_s, static_cast<double>(i) / samples_per_segment);
    evaluate(curve, time_s, std::span(value).first(curve.width));
    for (std::size_t c = 0; c < curve.width; ++c) {
      if (std::abs(value[c] / from[c] - 1) <= std::abs(swing.ratio - 1) * (1 + rest_scale_noise)) continue;
      swing.ratio = value[c] / from[c];
      swing.peak_s = time_s;
    }
  }
  return std::abs(swing.ratio - 1) > least_share ? std::optional(swing) : std::nullopt;
}

void add_overshoots(const Clip& clip, const Track& track, double least_share, std::vector<Overshoot>& found) {
  if (track.property != Property::scale || track.curve.handles.empty()) return;
  for (std::size_t key = 0; key < track.curve.times_s.size(); ++key) {
    if (!is_cubic_after(track.curve, key)) continue;
    const std::optional<Overshoot> swing = swing_after(track, key, least_share);
    if (swing && swing->peak_s > clip.start_s && swing->peak_s < clip.end_s) found.push_back(*swing);
  }
}

}  // namespace

std::vector<Overshoot> find_overshoots(const ClipRun& run, double least_share) {
  std::vector<Overshoot> found;
  for (const Track& track : run.clip->tracks) {
    if (track.property == Property::scale && run.may_scale(track.target)) {
      add_overshoots(*run.clip, track, least_share, found);
    }
  }
  return found;
}

bool is_overshooting(const ClipRun& run, ScaleSource source, double time_s) {
  if (source.type != ScaleSource::Type::node || run.clip == nullptr) return false;
  std::vector<Overshoot> found;
  for (const Track& track : run.clip->tracks) {
    if (track.target == source.index) add_overshoots(*run.clip, track, least_overshoot, found);
  }
  // An axis that is keyed off rest is the animator's own scale, whatever the tangents add to it.
  return std::ranges::any_of(found, [&](const Overshoot& swing) {
    const auto is_at_rest = [&](double key_s) {
      return !is_off_rest(run.rig, run.player.pose(key_s), source);
    };
    return swing.start_s < time_s && time_s < swing.end_s && is_at_rest(swing.start_s) &&
           is_at_rest(swing.end_s);
  });
}

}  // namespace riglint
