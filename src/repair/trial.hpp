// One try at some repairs: their edits are made together in memory, and the result is read back, linted and
// proved, in every view of the rig.
#pragma once

#include <memory>
#include <set>

#include "repair/proof/proof.hpp"
#include "repair/subject.hpp"

namespace riglint {

struct Trial {
  /// One that cannot be laid on any one claim. All else is then empty.
  std::optional<std::string> objection;
  std::vector<Verdict> verdicts;                  // one for each claim
  std::shared_ptr<const RepairedVersion> result;  // null unless every claim holds
  std::vector<std::string> notices;
  std::set<std::size_t> unedited_clips;  // of linked files that were left as they are
};

struct TrialGround {
  const RepairSubject& subject;
  const RepairedVersion& original;
  const RepairedVersion& current;
  const Partition& partition;  // of `current`
  Proof::MayWorsen may_worsen;
  ThreadPool& pool;
};

Trial try_claims(const TrialGround& ground, std::span<const Claim> claims);

/// Whether any fault has grown between two versions, in any view.
bool has_worse_fault(const RepairSubject& subject, const RepairedVersion& before,
                     const RepairedVersion& after);

}  // namespace riglint
