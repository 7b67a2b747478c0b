// A fault is the same fault if it has the same check, clip and cause, whatever those are now called. So
// findings are paired through the match of clips and nodes, and not by their fingerprints.
#pragma once

#include <span>

#include "compare/difference.hpp"
#include "lint/result.hpp"

namespace riglint {

/// What lint made of one version.
struct LintedVersion {
  std::span<const Finding> findings;  // worst first
  std::span<const ClipResult> clips;
  std::span<const Waived> waived = {};
};

/// Fills in `difference.findings`. A finding is followed through renames, and through a change of units. It
/// is mended only where its clip is still there and its check ran; where that fails, a notice says so.
void compare_findings(const LintedVersion& before, const LintedVersion& after, RigDifference& difference);

}  // namespace riglint
