// Accidents whose cure is certain, since the file still holds what was meant: weights in the right
// proportions, matrices in the wrong order, angles a turn out, and the frames next to a stray one.
#include <fmt/format.h>

#include <glm/ext/vector_double4.hpp>

#include <algorithm>

#include "measure/euler_wraps.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "simulate/timeline.hpp"

namespace riglint {
namespace {

/// Normalised weights play as the old ones did, but for rounding.
constexpr double most_normalised_share = 1e-4;

/// What a track should hold in the place of a stray first frame: the next one, or in a loop the last.
glm::dvec4 value_for_first_frame(const Track& track, const Clip& clip, double next_s) {
  const auto at = [&](double time_s, const glm::dvec4& near) {
    glm::dvec4 value{0.0};
    evaluate(track.curve, time_s, {&value.x, track.curve.width});
    return track.curve.is_quaternion && glm::dot(value, near) < 0 ? -value : value;
  };
  const glm::dvec4 next = at(next_s, glm::dvec4{0.0});
  if (!is_known_loop(clip)) return next;
  const glm::dvec4 last = at(clip.end_s, next);
  const glm::dvec4 step = at(next_s + 1 / clip.fps, next) - next;
  const double last_step = glm::distance(at(clip.end_s - 1 / clip.fps, next), last);
  if (glm::distance(last, next) <= 2 * std::max(glm::length(step), last_step)) return last;
  // A root that travels ends elsewhere, and comes from a step back.
  return track.property == Property::translation ? next - step : next;
}

/// Nothing for a track that takes more than the one frame to leave its first key.
std::optional<Track> without_first_frame(Track track, const Clip& clip, double first_s) {
  Curve& curve = track.curve;
  const auto next = static_cast<std::size_t>(
      std::ranges::upper_bound(curve.times_s, first_s + key_rounding_s) - curve.times_s.begin());
  if (next == 0 || next == curve.times_s.size() || curve.times_s[next] > first_s + 1.5 / clip.fps) {
    return std::nullopt;
  }
  const std::vector<double> old = curve.values;
  const glm::dvec4 value = value_for_first_frame(track, clip, curve.times_s[next]);
  for (std::size_t at = next * curve.width; at-- > 0;) {
    curve.values[at] = value[static_cast<int>(at % curve.width)];
    if (!curve.handles.empty()) {
      curve.handles[at] = straight_handles(curve.values[at], curve.values[at + curve.width]);
    }
  }
  if (curve.values == old) return std::nullopt;
  return track;
}

}  // namespace

Proposals repair_skin(const RepairInput& input, const FindingGroup& group) {
  const Finding& finding = group.front();
  const Allowance everywhere{.clips = all_clips(input.rig), .moves_rest_pose = true, .joints = 0};
  Proposal proposal{.allowance = everywhere};
  for (const Finding& each : group) {
    if (remedy_of(each, Remedy::Kind::normalise_weights) != nullptr) {
      proposal.edits.push_back(
          {NormaliseWeights{each.node_id}, fmt::format("normalise the weights of {}", each.node)});
    } else {
      proposal.edits.push_back(
          {TransposeInverseBinds{each.node_id}, fmt::format("transpose the inverse binds of {}", each.node)});
      proposal.allowance.rebinds = true;
    }
  }
  if (!proposal.allowance.rebinds) proposal.allowance.vertices = most_normalised_share;
  proposal.summary =
      group.size() == 1 ? proposal.edits.front().text : fmt::format("mend the skin of {}", finding.node);
  return std::vector{std::move(proposal)};
}

Proposals repair_rest_frame(const RepairInput& input, const FindingGroup& group) {
  const Finding& finding = group.front();
  const std::size_t index = finding.clip_index.value_or(0);
  const Clip& clip = input.rig.clips[index];
  const double first_s = first_key_s(clip);
  const Figures& figures = input.facts.figures();
  Proposal proposal{fmt::format("replace the rest frame of {}", finding.clip), {}, {.clips = {index}}};
  for (const Track& track : clip.tracks) {
    const bool is_transform = track.property == Property::translation ||
                              track.property == Property::rotation || track.property == Property::euler_deg ||
                              track.property == Property::scale;
    if (!is_transform) continue;
    // Controls, such as IK targets, have no figure of their own.
    const Figure* figure = figures.of(track.target);
    if (figure != nullptr && figure != figures.of(finding.node_id)) continue;
    if (std::optional<Track> mended = without_first_frame(track, clip, first_s)) {
      proposal.edits.push_back(track_edit(input.rig, index, std::move(*mended), "replace the first key of",
                                          input.rig.nodes[track.target].name));
    }
  }
  if (proposal.edits.empty()) return Declined{"no key of its own makes the rest frame"};
  return std::vector{std::move(proposal)};
}

Proposals repair_wrap(const RepairInput& input, const FindingGroup& group) {
  const Finding& finding = group.front();
  const std::size_t index = finding.clip_index.value_or(0);
  Proposal proposal{
      fmt::format("unwrap the rotation of {} in {}", finding.cause, finding.clip), {}, {.clips = {index}}};
  for (const Track* track :
       ClipKeys(input.rig, &input.rig.clips[index]).tracks(finding.cause_id.index, Property::euler_deg)) {
    const std::vector<EulerWrap> wraps = find_wraps(*track);
    if (!wraps.empty()) {
      proposal.edits.push_back(
          track_edit(input.rig, index, unwrapped(*track, wraps), "unwrap", finding.cause));
    }
  }
  if (proposal.edits.empty()) return Declined{"the keys are in a layer, and layers are not edited"};
  return std::vector{std::move(proposal)};
}

}  // namespace riglint
