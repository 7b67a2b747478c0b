// Linting takes a rig and settings, and touches no file. Clips do not depend on one another, so each is a
// task for a thread; checks that compare clips run after them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lint/result.hpp"
#include "lint/selection.hpp"
#include "measure/islands.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// How to lint a rig.
struct LintJob {
  RigSettings settings;
  std::optional<std::vector<std::size_t>> clips;       // by index, rising; none for all
  bool curves = false;                                 // keep every clip's
  std::size_t least_islands = riglint::least_islands;  // from which a scene is played in excerpts
  /// For a caller that has chosen them already. None for those that the settings select.
  std::optional<std::vector<ActiveCheck>> checks;
};

/// The threads that do the work, and whom to tell as each share of it is done.
struct Workers {
  ThreadPool& pool;
  std::function<void(double share)> advance = [](double) {};
};

struct RigResult {
  std::vector<ClipResult> clips;
  std::vector<Finding> findings;  // worst first
  std::vector<std::string> notices;
};

/// Runs the selected checks on the rest pose and on the chosen clips, in parallel.
RigResult lint_rig(const Rig& rig, const LintJob& job, const Workers& workers);

}  // namespace riglint
