#include "repair/repairs/samples.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "simulate/steps.hpp"
#include "simulate/timeline.hpp"

namespace riglint {
namespace {

/// A frame this near a key is that key, rounded.
constexpr double same_frame_share = 0.05;
/// Keys less than this many frames apart are one to a frame already, though perhaps shifted in time.
constexpr double least_filled_frames = 1.5;
/// A shorter piece is straight enough.
constexpr double least_curved_s = 0.002;
/// Values within this share of the tolerance are the same.
constexpr double same_value_share = 1e-3;

void sort_times(const Clip& clip, std::vector<double>& times_s) {
  for (double& time_s : times_s) {
    if (clip.float32_times) time_s = static_cast<float>(time_s);
  }
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
}

std::vector<double> frames_between(const Clip& clip, std::span<const double> keys_s) {
  const Timeline timeline(clip);
  std::vector<double> frames_s;
  for (std::size_t index = 0; index < timeline.size(); ++index) {
    const double time_s = timeline.time_s(index);
    const auto next = std::ranges::lower_bound(keys_s, time_s);
    if (next == keys_s.begin() || next == keys_s.end()) continue;
    const double before = (time_s - *(next - 1)) * clip.fps;
    const double after = (*next - time_s) * clip.fps;
    if (std::min(before, after) > same_frame_share && before + after > least_filled_frames) {
      frames_s.push_back(time_s);
    }
  }
  return frames_s;
}

/// Of the cubic that passes through four evenly spaced values, `stride` apart.
Handles handles_through(const double* values, std::size_t stride) {
  const double a = values[0];
  const double b = values[stride];
  const double c = values[2 * stride];
  const double d = values[3 * stride];
  return {.out_value = (-5 * a + 18 * b - 9 * c + 2 * d) / 6,
          .in_value = (2 * a - 9 * b + 18 * c - 5 * d) / 6};
}

}  // namespace

Samples::Samples(const Clip* clip, std::span<const Track* const> followed) {
  if (clip == nullptr) {
    times_s_ = {0};
    return;
  }
  std::vector<double> keys_s;
  std::vector<double> steps_s;
  bool may_curve = false;
  for (const Track* track : followed) {
    const Curve& curve = track->curve;
    // A value that never changes is read as one key at time 0, which may be long before the clip.
    if (curve.times_s.size() == 1 && curve.times_s.front() < clip->start_s) continue;
    keys_s.insert(keys_s.end(), curve.times_s.begin(), curve.times_s.end());
    may_curve |= !curve.handles.empty();
    for (std::size_t key = 0; key < curve.times_s.size(); ++key) {
      if (steps_at(curve, key) && curve.times_s[key] > clip->start_s) steps_s.push_back(curve.times_s[key]);
    }
  }
  // Where the rate is inferred, a key before the first would be evidence that the file never gave.
  if (keys_s.empty() || !clip->float32_times || std::ranges::count(steps_s, std::ranges::min(keys_s)) > 0) {
    keys_s.push_back(clip->start_s);
  }
  keys_s.push_back(clip->end_s);
  sort_times(*clip, keys_s);
  const std::vector<double> frames_s = frames_between(*clip, keys_s);
  keys_s.insert(keys_s.end(), frames_s.begin(), frames_s.end());
  sort_times(*clip, keys_s);
  sort_times(*clip, steps_s);

  times_s_ = {keys_s.front()};
  for (const double key_s : std::span(keys_s).subspan(1)) {
    const bool is_step = std::ranges::binary_search(steps_s, key_s);
    const double smooth_until_s = is_step ? just_before_s(*clip, key_s) : key_s;
    if (smooth_until_s > times_s_.back()) add_piece(smooth_until_s, false, may_curve);
    if (is_step) add_piece(key_s, true, false);
  }
}

void Samples::add_piece(double to_s, bool is_step, bool may_curve) {
  const std::size_t from = times_s_.size() - 1;
  const double from_s = times_s_.back();
  const bool has_thirds = may_curve && to_s - from_s > least_curved_s;
  if (has_thirds) {
    times_s_.insert(times_s_.end(), {std::lerp(from_s, to_s, 1.0 / 3), std::lerp(from_s, to_s, 2.0 / 3)});
  }
  times_s_.push_back(to_s);
  pieces_.push_back({from, times_s_.size() - 1, is_step, has_thirds});
}

Curve Samples::curve(std::span<const double> values, std::size_t width, double tolerance) const {
  const auto at = [&](std::size_t sample, std::size_t c) { return values[sample * width + c]; };
  const auto moves = [&](const Piece& piece) {
    for (std::size_t i = (piece.from + 1) * width; i < (piece.to + 1) * width; ++i) {
      if (std::abs(values[i] - at(piece.from, i % width)) > same_value_share * tolerance) return true;
    }
    return false;
  };
  const auto bends = [&](const Piece& piece) {
    for (std::size_t i = 0; piece.has_thirds && i < 2 * width; ++i) {
      const std::size_t third = 1 + i / width;
      const double straight =
          std::lerp(at(piece.from, i % width), at(piece.to, i % width), static_cast<double>(third) / 3);
      if (std::abs(at(piece.from + third, i % width) - straight) > tolerance) return true;
    }
    return false;
  };
  const bool steps =
      std::ranges::any_of(pieces_, [&](const Piece& piece) { return piece.is_step && moves(piece); });
  const bool glides =
      std::ranges::any_of(pieces_, [&](const Piece& piece) { return !piece.is_step && moves(piece); });
  const Interpolation smooth =
      std::ranges::any_of(pieces_, bends) ? Interpolation::cubic : Interpolation::linear;

  Curve out{.width = width, .interpolation = steps && !glides ? Interpolation::step : smooth};
  const auto add_key = [&](std::size_t sample) {
    out.times_s.push_back(times_s_[sample]);
    out.values.insert(out.values.end(), &values[sample * width], &values[sample * width] + width);
    if (smooth == Interpolation::cubic) out.handles.resize(out.values.size());
    if (steps && glides) out.segments.push_back(smooth);
  };
  add_key(0);
  for (std::size_t i = 0; i < pieces_.size() && (steps || glides); ++i) {
    const Piece& piece = pieces_[i];
    for (std::size_t c = 0; c < width && smooth == Interpolation::cubic; ++c) {
      const double from = at(piece.from, c);
      const double to = at(piece.to, c);
      out.handles[out.values.size() - width + c] =
          piece.has_thirds
              ? handles_through(&values[piece.from * width + c], width)
              : Handles{.out_value = std::lerp(from, to, 1.0 / 3), .in_value = std::lerp(from, to, 2.0 / 3)};
    }
    if (piece.is_step && !out.segments.empty()) out.segments.back() = Interpolation::step;
    // The moment before a step is a key only where a slope has to end there.
    const bool leads_to_step = !piece.is_step && i + 1 < pieces_.size() && pieces_[i + 1].is_step;
    const bool skips_step = leads_to_step && !(glides && moves(pieces_[i + 1]));
    add_key(skips_step ? pieces_[++i].to : piece.to);
  }
  return out;
}

Track Samples::track(Property property, NodeId node, std::span<const Vec3> values, double tolerance,
                     int width) const {
  std::vector<double> numbers;
  for (const Vec3& value : values) numbers.insert(numbers.end(), &value.x, &value.x + width);
  return {.property = property,
          .target = node,
          .curve = curve(numbers, static_cast<std::size_t>(width), tolerance)};
}

void ramp_steps_together(std::span<Edit> edits) {
  std::set<std::size_t> ramped_clips;
  for (const Edit& edit : edits) {
    const auto* set = std::get_if<SetTrack>(&edit.change);
    if (set != nullptr && !set->track.curve.segments.empty()) ramped_clips.insert(set->clip);
  }
  for (Edit& edit : edits) {
    auto* set = std::get_if<SetTrack>(&edit.change);
    if (set == nullptr || !ramped_clips.contains(set->clip)) continue;
    Curve& curve = set->track.curve;
    if (curve.segments.empty() && curve.interpolation == Interpolation::step) {
      curve.segments.assign(curve.times_s.size(), Interpolation::step);
    }
  }
}

}  // namespace riglint
