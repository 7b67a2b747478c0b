#pragma once

#include <span>
#include <vector>

#include "project/diff_files.hpp"
#include "project/git/old_versions.hpp"

namespace riglint {

/// The rigs at or under `paths` that were added, deleted, renamed or changed, if only in a buffer or a clip
/// file, each with its old version and sorted by path. Throws `InputError`.
std::vector<VersionPair> changed_rigs(std::span<const Path> paths, ConfigFinder& configs,
                                      const OldVersions& old_versions, const LintOptions& options,
                                      ThreadPool& pool);

}  // namespace riglint
