// People read causes, not findings. One cause in ten clips is one entry, and so is a chain of causes: a
// squash at the hips is often the reason for the scale of every bone below them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "checks/finding.hpp"

namespace riglint {

/// One cause's findings of one kind, worst first.
using CauseFindings = std::vector<const Finding*>;

/// In the order of each one's first finding. Each file that must be edited has its own.
std::vector<CauseFindings> group_by_cause(std::span<const Finding> findings);

/// The causes that each control of a scene drives, worst first. Findings with no control are left out.
std::vector<std::vector<CauseFindings>> group_by_control(std::span<const Finding> findings, bool with_quiet);

struct ReportEntry {
  CauseFindings head;
  std::vector<CauseFindings> below;    // causes under the head's, in a clip that they share
  Severity severity = Severity::note;  // the gravest of them all
};

std::vector<ReportEntry> entries_of(std::span<const Finding> findings);

/// One entry for each thing to mend, gravest first. Beside a chain, it takes in all that one control drives,
/// and what other checks find of a cause in the same clip, or with the same remedy. Quiet notes join an
/// entry, and head none that has anything else, so the heads are the same with and without them.
std::vector<ReportEntry> root_causes_of(std::span<const Finding> findings, bool with_quiet);

}  // namespace riglint
