// Pairs each rig that git says has changed with its old version, for `diff --against`.
#pragma once

#include <span>
#include <vector>

#include "project/diff_files.hpp"
#include "project/git/old_versions.hpp"

namespace riglint {

struct ChangedRigs {
  std::vector<VersionPair> pairs;    // sorted by path
  std::vector<std::string> notices;  // of changed files that riglint does not read
};

/// The rigs at or under `paths` that were added, deleted, renamed or changed, if only in a buffer or a clip
/// file, each with its old version. Throws `InputError`.
ChangedRigs changed_rigs(std::span<const Path> paths, ConfigFinder& configs, const OldVersions& old_versions,
                         const LintOptions& options, ThreadPool& pool);

}  // namespace riglint
