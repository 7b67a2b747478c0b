#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/compare_rigs.hpp"
#include "compare/diff_run.hpp"
#include "project/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

struct FileVersion {
  Target target;
  std::string label;  // what reports call it: a path, or "HEAD:art/hero.glb"
};

/// One is missing for a file that was added or removed.
struct VersionPair {
  std::optional<FileVersion> before;
  std::optional<FileVersion> after;
};

/// Called while the rigs of a finished comparison are still in memory. A missing version's is null.
using OnCompared = std::function<void(const RigFacts* old_facts, const RigFacts* new_facts, FileDiff& file)>;

/// Reads, compares and lints two versions. There is one result, or with `--skin all` one for each skin. A
/// version that was not named and is no rig counts as missing, and where both are there is no result. Bad
/// input comes back in a result, never as an exception.
std::vector<FileDiff> diff_files(const VersionPair& pair, const LintOptions& options, double tolerance,
                                 ThreadPool& pool, const OnCompared& on_compared = {});

}  // namespace riglint
