// Two equal keys mean a hold, so the tangents between them are laid flat. No key changes, nor any other
// segment.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "measure/overshoots.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"

namespace riglint {
namespace {

/// Returns whether the curve has that segment.
bool flatten(Curve& curve, const Overshoot& swing) {
  const auto end = std::ranges::upper_bound(curve.times_s, swing.start_s);
  if (curve.handles.empty() || end == curve.times_s.begin() || end == curve.times_s.end() ||
      *(end - 1) != swing.start_s || *end != swing.end_s) {
    return false;
  }
  const std::size_t to = static_cast<std::size_t>(end - curve.times_s.begin()) * curve.width;
  for (std::size_t from = to - curve.width; from < to; ++from) {
    // Another track of the same node may move between the same two times.
    if (is_off_rest(curve.values[from + curve.width], curve.values[from])) continue;
    curve.handles[from].out_value = curve.values[from];
    curve.handles[from].in_value = curve.values[from + curve.width];
  }
  return true;
}

}  // namespace

Proposals repair_overshoot(const RepairInput& input, const FindingGroup& group) {
  const Rig& rig = input.rig;
  const Finding& finding = group.front();
  const std::size_t clip = finding.clip_index.value_or(0);
  const NodeId node = finding.cause_id.index;
  const std::vector<Overshoot> swings = find_overshoots(
      ClipRun(input.facts, clip, input.settings.fps, input.pool), std::abs(finding.limit - 1));

  Proposal proposal{.summary = fmt::format("flatten the scale tangents of {} between equal keys in {}",
                                           finding.cause, finding.clip),
                    .allowance = {.clips = {clip}}};
  for (const Track* track : ClipKeys(rig, &rig.clips[clip]).tracks(node, Property::scale)) {
    Track flat = *track;
    bool changed = false;
    for (const Overshoot& swing : swings) changed |= swing.node == node && flatten(flat.curve, swing);
    if (changed) {
      proposal.edits.push_back(
          track_edit(rig, clip, std::move(flat), "flatten the tangents of", finding.cause));
    }
  }
  if (proposal.edits.empty()) {
    return Declined{fmt::format("the tangents of {} are not in the clip's own keys", finding.cause)};
  }
  return std::vector{std::move(proposal)};
}

}  // namespace riglint
