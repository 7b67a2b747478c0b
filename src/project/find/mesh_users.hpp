// A change to a mesh is a change to the clip files that are played on it. To ask each file for its mesh would
// read a whole repository, so the question is put from the other end.
#pragma once

#include <span>
#include <vector>

#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// The targets, by index, that are clip files played on one of `files`.
std::vector<std::size_t> played_on_any(std::span<const Path> files, std::span<const Target> targets,
                                       const LintOptions& options, ThreadPool& pool);

/// All that a search finds in each model's project, or with none, beside it. A file may come more than once.
std::vector<Target> files_round(std::span<const Target* const> models, ConfigFinder& configs);

/// Adds the clip files that are played on a target, from anywhere in its project.
void add_mesh_users(std::vector<Target>& targets, ConfigFinder& configs, const LintOptions& options,
                    ThreadPool& pool);

}  // namespace riglint
