// A clean lint is no proof, since deleting the squash passes too. A repair is read back from its own bytes,
// and must both mend its findings and draw what the rig drew before, within the bounds that it claimed.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/difference.hpp"
#include "repair/outcome.hpp"
#include "repair/propose.hpp"
#include "repair/version.hpp"

namespace riglint {

/// A note is neither repaired, nor held against a repair.
inline bool is_fault(const Finding& finding) { return finding.severity != Severity::note; }

/// Compares two versions of one rig as `diff` does. They need not have been linted.
RigDifference compare_versions(const RepairedVersion& before, const RepairedVersion& after,
                               std::optional<double> fps, ThreadPool& pool);

/// Gives the difference its faults, once both versions are linted. Waived ones are left out.
void compare_faults(const RepairedVersion& before, const RepairedVersion& after, RigDifference& difference);

/// In one clip, or else in any and the rest pose.
Movement largest_movement(const RigDifference& difference, std::optional<std::size_t> only_clip = {});

/// What a repair says of itself.
struct RepairClaim {
  RepairStage stage;
  const FindingGroup& mends;
  const Allowance& allowance;
  /// Whether a finding may grow for now, because a later stage is to repair it.
  std::function<bool(const Finding&)> may_worsen;
};

/// Why the claim does not hold, as a clause for the user. Nothing where it is proved.
std::optional<std::string> objection_to(const RepairClaim& claim, const RepairedVersion& before,
                                        const RepairedVersion& after, const RigDifference& difference,
                                        std::optional<double> fps, ThreadPool& pool);

}  // namespace riglint
