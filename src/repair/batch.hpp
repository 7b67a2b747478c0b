// Repairs that each key a clip of their own cannot disturb one another, so one proof can serve them all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "repair/propose.hpp"

namespace riglint {

struct RepairJob {
  FindingGroup group;
  std::vector<Proposal> proposals;  // best first
};

/// A job, by one of its proposals.
struct RepairStep {
  const FindingGroup& group;
  const Proposal& proposal;
};

/// None for an edit to the rig itself.
std::optional<std::size_t> clip_of(const Edit& edit);

/// Whether every proposal edits only the keys of its first finding's clip, and so changes no id.
bool keys_only_its_clip(const RepairJob& job);

/// For jobs in two clips: whether each keys only its own, and they claim the same bounds.
bool can_share_a_proof(const RepairJob& a, const RepairJob& b);

struct JoinedSteps {
  FindingGroup group;
  Proposal proposal;
};

/// One step, or several that can share a proof.
JoinedSteps joined(std::span<const RepairStep> steps);

}  // namespace riglint
