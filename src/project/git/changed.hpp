// A rig has changed if anything that it depends on has.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "project/find/find_files.hpp"
#include "project/git/old_versions.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// False for source code, sound and the like.
bool may_affect_rigs(const Path& changed);

/// What git says has changed since `ref`, in each repository that one of `paths` is in.
std::vector<Path> changed_files(std::span<const Path> paths, const std::string& ref);

/// What `--changed REF` lints at or under `paths`. See `find_files` for `skip_non_rigs`, and `keep_affected`
/// for `finds_configs`.
std::vector<Target> changed_targets(std::span<const Path> paths, const std::string& ref, bool skip_non_rigs,
                                    ConfigFinder& configs, const LintOptions& options, bool finds_configs,
                                    ThreadPool& pool);

/// Keeps the targets that changed, or whose buffers, clip files or configuration did. `finds_configs` says
/// that each takes the nearest riglint.toml, so that deleting one matters. With `old_versions`, a scene is
/// also kept for what it used then.
void keep_affected(std::vector<Target>& targets, std::span<const Path> changed, const LintOptions& options,
                   bool finds_configs, ThreadPool& pool, const OldVersions* old_versions = nullptr);

}  // namespace riglint
