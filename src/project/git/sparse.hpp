// A sparse checkout leaves files out of the work tree, so no search of the disk finds them. A branch may have
// changed them all the same, and must not pass for having been checked.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "project/find/find_files.hpp"
#include "project/git/git.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

constexpr std::string_view outside_sparse_checkout =
    "it is part of the change, but outside the sparse checkout; bring in its folder with `git "
    "sparse-checkout "
    "add`, or exclude it in riglint.toml";

/// The art at or under `paths` that is left out of a work tree, and that `changed` affects. Each has a
/// `refusal`, unless it is of a kind that riglint does not read anyway. See `keep_affected` for
/// `finds_configs`.
std::vector<Target> changed_but_left_out(const Git& git, std::span<const Path> paths,
                                         std::span<const Path> changed, ConfigFinder& configs,
                                         const LintOptions& options, bool finds_configs, ThreadPool& pool);

}  // namespace riglint
