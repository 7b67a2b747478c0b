// A commit as the baseline: nothing is stored, since the old version's findings are measured again.
#pragma once

#include <span>

#include "lint/result.hpp"
#include "project/git/old_versions.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Moves the findings that a file's old version had too to its `baselined`, and marks those that got worse. A
/// file whose old version is needed and not at hand becomes an error.
void apply_baseline_ref(RunResult& run, std::span<const Target> targets, const OldVersions& old_versions,
                        const LintOptions& options, ThreadPool& pool);

}  // namespace riglint
