// One clip's frames, streamed through the checks.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lint/result.hpp"
#include "lint/selection.hpp"
#include "measure/excerpt.hpp"

namespace riglint {

struct ClipOutcome {
  ClipResult result;
  std::vector<Finding> findings;
  std::string overflow;  // why no check can vouch for the clip; empty where every frame is measurable
};

/// Plays what the clip moves. Checks past `reported` run only for their curves. Without `curves`, those that
/// are kept for a finding are of all that the clip moves.
ClipOutcome lint_clip(const DividedClip& scene, std::span<const ActiveCheck> checks, std::size_t reported,
                      bool curves, ThreadPool& pool);

/// Fills the run's curves for these checks.
void measure_curves(ClipRun& run, std::span<const ActiveCheck> checks);

/// Moves an outcome's findings to `findings`. Returns why all or part of the check did not run.
std::string take_findings(const ActiveCheck& active, Outcome outcome, std::vector<Finding>& findings);

/// Whether vertices and areas can be worked out from it.
bool is_measurable(const Pose& pose);

}  // namespace riglint
