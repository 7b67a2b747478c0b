#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lint/result.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Told, from any thread, each time that another share of a file is done.
using Progress = std::function<void(const Target&, double share_of_file)>;

/// Lints files, and the clips of each, in parallel. The results are sorted by path.
std::vector<FileResult> lint_files(std::span<const Target> targets, const LintOptions& options,
                                   ThreadPool& pool, const Progress& progress);

}  // namespace riglint
