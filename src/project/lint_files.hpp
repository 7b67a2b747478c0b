#pragma once

#include <functional>
#include <span>

#include "lint/result.hpp"
#include "project/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Told, from any thread, each time that another share of a file is done.
using Progress = std::function<void(const Target&, double share_of_file)>;

/// Lints files, and the clips of each, in parallel. The results are sorted by path.
std::vector<FileResult> lint_files(std::span<const Target> targets, const LintOptions& options,
                                   ThreadPool& pool, const Progress& progress);

/// What the targets' configurations have to be told, such as that a table's `files` match nothing; sorted.
std::vector<std::string> configuration_notices(std::span<const Target> targets);

/// For a run over only the files of a change: a contact or waiver that other files share is not called
/// unused.
void excuse_shared_entries(RunResult& run, std::span<const Target> targets);

}  // namespace riglint
