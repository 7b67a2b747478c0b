// A clip that holds a figure large was keyed in other units, and may squash on top of that. So its scale keys
// are divided by the size that they hold, which is read where they are least squashed.
#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "rig/scale.hpp"

namespace riglint {

Proposals repair_held(const RepairInput& input, const FindingGroup& group) {
  const Rig& rig = input.rig;
  const Finding& finding = group.front();
  const std::size_t clip = finding.clip_index.value_or(0);
  const NodeId node = finding.cause_id.index;
  const ClipKeys keys(rig, &rig.clips[clip]);

  Vec3 held{1.0};
  double least_squash = HUGE_VAL;
  const Samples samples = keys.samples_of({&node, 1});
  for (const double time_s : samples.times_s()) {
    const Vec3 share = share_of_rest(keys.at(node, time_s).scale, rig.nodes[node].rest_scale());
    const double squash = largest_size(share, rig.dimensions) / smallest_size(share, rig.dimensions);
    if (!(squash * (1 + rest_scale_noise) < least_squash)) continue;
    least_squash = squash;
    held = share;
  }
  Proposal proposal{.summary = fmt::format("bring the scale of {} back to its rest size in {}", finding.cause,
                                           finding.clip),
                    .allowance = {.clips = {clip}}};
  for (const Track* track : keys.tracks(node, Property::scale)) {
    proposal.edits.push_back(track_edit(rig, clip,
                                        scaled_track(*track, [&](double /*time_s*/) { return 1.0 / held; }),
                                        "divide", finding.cause));
  }
  if (proposal.edits.empty()) {
    return Declined{fmt::format("the size of {} does not come from its keys", finding.cause)};
  }
  return std::vector{std::move(proposal)};
}

}  // namespace riglint
