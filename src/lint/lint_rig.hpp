#pragma once

#include <vector>

#include "checks/check.hpp"
#include "lint/result.hpp"
#include "lint/settings.hpp"
#include "rig/rig.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

struct ActiveCheck {
  const Check* check;
  Limits limits;
  std::optional<Severity> severity;
};

/// Each limit is the settings', else the rig's format's, else the check's own.
ActiveCheck activate(const Check& check, const Rig& rig, const RigSettings& settings);

/// The selected checks.
std::vector<ActiveCheck> active_checks(const Rig& rig, const RigSettings& settings);

/// The threads that do the work, and whom to tell as each share of it is done.
struct Crew {
  ThreadPool& pool;
  std::function<void(double share)> advance = [](double) {};
};

struct RigResult {
  std::vector<ClipResult> clips;  // their checks are all `passed` or `skipped` so far: see `settle_statuses`
  std::vector<Finding> findings;
};

/// Runs the checks on the rest pose and on the given clips, in parallel.
RigResult lint_rig(const Rig& rig, std::span<const std::size_t> clips, const RigSettings& settings,
                   bool curves, const Crew& crew);

/// The checks whose curves reports give: the default ones, selected or not, and any other that is selected.
std::vector<ActiveCheck> plotted_checks(const Rig& rig, RigSettings settings);

/// Fills the run's curves for these checks.
void measure_curves(ClipRun& run, std::span<const ActiveCheck> checks);

/// Drops findings that repeat another, and sorts the rest, worst first. A fault of the rest pose stands once,
/// and in a clip only if it is worse there.
void fold_findings(std::vector<Finding>& findings);

/// Marks the checks that the file's findings fail.
void settle_statuses(FileResult& file);

}  // namespace riglint
