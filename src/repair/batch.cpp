#include "repair/batch.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace riglint {

std::optional<std::size_t> clip_of(const Edit& edit) {
  if (const auto* set = std::get_if<SetTrack>(&edit.change)) return set->clip;
  if (const auto* removal = std::get_if<RemoveTrack>(&edit.change)) return removal->clip;
  return std::nullopt;
}

bool keys_only_its_clip(const RepairJob& job) {
  const std::optional<std::size_t> clip = job.group.front().clip_index;
  return clip && !job.proposals.empty() && std::ranges::all_of(job.proposals, [&](const Proposal& proposal) {
           return std::ranges::all_of(proposal.edits,
                                      [&](const Edit& edit) { return clip_of(edit) == clip; });
         });
}

bool can_share_a_proof(const RepairJob& a, const RepairJob& b) {
  const auto bounds = [](const RepairJob& job) {
    const Allowance& allowance = job.proposals.front().allowance;
    return std::tuple(allowance.moves_rest_pose, allowance.vertices, allowance.joints, allowance.contacts);
  };
  return keys_only_its_clip(a) && keys_only_its_clip(b) && bounds(a) == bounds(b);
}

JoinedSteps joined(std::span<const RepairStep> steps) {
  JoinedSteps all{steps.front().group, steps.front().proposal};
  std::vector<std::size_t>& clips = all.proposal.allowance.clips;
  for (const RepairStep& step : steps.subspan(1)) {
    std::ranges::copy(step.group, std::back_inserter(all.group));
    std::ranges::copy(step.proposal.edits, std::back_inserter(all.proposal.edits));
    std::ranges::copy(step.proposal.allowance.clips, std::back_inserter(clips));
  }
  std::ranges::sort(clips);
  clips.erase(std::unique(clips.begin(), clips.end()), clips.end());
  return all;
}

}  // namespace riglint
