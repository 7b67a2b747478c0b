// Pinning the last key to the first passes the check and keeps the pop. So the scale is multiplied by
// (first / last)^w, where w eases from 0 to 1 over the move that went too far: from the last turning point
// on. A scale that creeps does so in steps, each ending in a hold, and w then rises by one such ease for
// each.
#include <fmt/format.h>

#include <glm/exponential.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "measure/rig_facts.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "rig/scale.hpp"

namespace riglint {
namespace {

/// A scale that turns back by less than this share is only noisy.
constexpr double least_reversal = 0.005;
/// Two equal keys are a hold from this many frames apart; neighbours may just straddle a peak.
constexpr double least_hold_frames = 1.5;
/// A hold that lies this near the straight way from the first scale to the last, as a share of that way, is a
/// step of the creep. Any other is a pose.
constexpr double creep_tolerance = 0.25;

/// A node's scale on each of its keys within the clip.
struct ScaleKeys {
  std::vector<double> times_s;
  std::vector<Vec3> scales;
};

ScaleKeys scale_keys(const ClipKeys& keys, const Clip& clip, NodeId node) {
  ScaleKeys found{{clip.start_s, clip.end_s}, {}};
  for (const Track* track : keys.tracks(node, Property::scale)) {
    for (const double time_s : track->curve.times_s) {
      found.times_s.push_back(std::clamp(time_s, clip.start_s, clip.end_s));
    }
  }
  std::ranges::sort(found.times_s);
  found.times_s.erase(std::unique(found.times_s.begin(), found.times_s.end()), found.times_s.end());
  for (const double time_s : found.times_s) found.scales.push_back(glm::abs(keys.at(node, time_s).scale));
  return found;
}

/// The key from which every axis moves one way only, up to `end`.
std::size_t last_turning_point(const ScaleKeys& keys, std::size_t earliest, std::size_t end) {
  std::size_t latest = earliest;
  for (int axis = 0; axis < 3; ++axis) {
    const double slack = least_reversal * keys.scales[end][axis];
    double direction = 0;
    std::size_t extreme = end;
    for (std::size_t key = end; key-- > earliest;) {
      const double move = keys.scales[key][axis] - keys.scales[extreme][axis];
      if (direction == 0 && std::abs(move) > slack) direction = std::copysign(1.0, move);
      if (move * direction > 0 && is_off_rest(keys.scales[key][axis], keys.scales[extreme][axis])) {
        extreme = key;
      }
      if (move * direction < -slack) break;
    }
    if (direction != 0) latest = std::max(latest, extreme);
  }
  return latest;
}

struct DriftStep {
  double from_s;
  double to_s;
  double share;  // of the whole drift
};

std::vector<DriftStep> drift_steps(const ScaleKeys& keys, double fps) {
  const Vec3 whole = glm::log(keys.scales.back() / keys.scales.front());
  std::vector<DriftStep> steps;
  double reached = 0;
  std::size_t earliest = 0;
  for (std::size_t start = 1, end = 1; start < keys.scales.size(); start = ++end) {
    while (end + 1 < keys.scales.size() && !is_off_rest(keys.scales[end + 1], keys.scales[start])) ++end;
    const bool is_last = end + 1 == keys.scales.size();
    const Vec3 so_far = glm::log(keys.scales[start] / keys.scales.front());
    const double share = is_last ? 1 : glm::dot(so_far, whole) / glm::dot(whole, whole);
    const bool is_creep = (keys.times_s[end] - keys.times_s[start]) * fps >= least_hold_frames &&
                          share > reached + rest_scale_noise && share < 1 &&
                          glm::length(so_far - share * whole) <= creep_tolerance * glm::length(whole);
    if (!is_last && !is_creep) continue;
    steps.push_back(
        {keys.times_s[last_turning_point(keys, earliest, start)], keys.times_s[start], share - reached});
    reached = share;
    earliest = end;
  }
  return steps;
}

/// Nothing for a node that ends as it began, or that appears or vanishes.
void close_loop(const Rig& rig, std::size_t clip, const ClipKeys& keys, NodeId node,
                std::vector<Edit>& edits) {
  const ScaleKeys scale = scale_keys(keys, rig.clips[clip], node);
  const Vec3 correction = scale.scales.front() / scale.scales.back();
  if (!is_finite(correction) || !is_off_rest(correction, Vec3{1.0}) ||
      is_popping(smallest_size(correction, 3)) || is_popping(1 / largest(correction))) {
    return;
  }
  const std::vector<DriftStep> steps = drift_steps(scale, rig.clips[clip].fps);
  const auto factor_at = [&](double time_s) {
    double weight = 0;
    for (const DriftStep& step : steps) {
      weight += step.share * glm::smoothstep(step.from_s, step.to_s, time_s);
    }
    return glm::pow(correction, Vec3{weight});
  };
  for (const Track* track : keys.tracks(node, Property::scale)) {
    edits.push_back(track_edit(rig, clip, scaled_track(*track, factor_at), "take the drift out of",
                               rig.nodes[node].name));
  }
}

}  // namespace

Proposals repair_drift(const RepairInput& input, const FindingGroup& group) {
  const Rig& rig = input.rig;
  const Finding& finding = group.front();
  const std::size_t clip = finding.clip_index.value_or(0);
  const NodeId cause = finding.cause_id.index;
  const ClipKeys keys(rig, &rig.clips[clip]);
  Proposal alone{.summary = fmt::format("ease the scale of {} back to its first value in {}", finding.cause,
                                        finding.clip),
                 .allowance = {.clips = {clip}}};
  close_loop(rig, clip, keys, cause, alone.edits);
  if (alone.edits.empty()) {
    return Declined{fmt::format("the scale keys of {} do not make the drift", finding.cause)};
  }

  // A finding names the largest cause, and the figure may have others.
  const Figures& figures = input.facts.figures();
  Proposal all = alone;
  all.summary = fmt::format("ease each scale of the figure back to its first value in {}", finding.clip);
  for (NodeId node = 0; node < rig.nodes.size(); ++node) {
    if (node != cause && figures.of(node) == figures.of(cause)) {
      close_loop(rig, clip, keys, node, all.edits);
    }
  }
  if (all.edits.size() == alone.edits.size()) return std::vector{std::move(alone)};
  return std::vector{std::move(alone), std::move(all)};
}

}  // namespace riglint
