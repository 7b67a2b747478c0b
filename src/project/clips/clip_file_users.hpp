// New keys in a clip file reach every rig that plays it, and a repair is proved on only one.
#pragma once

#include <optional>
#include <span>

#include "project/find/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

/// Another rig that takes clips from this file: one in the run, in the configuration, or in the target's
/// folder.
std::optional<Path> other_user_of(const Path& clip_file, const Target& target, std::span<const Target> run,
                                  const LintOptions& options);

}  // namespace riglint
