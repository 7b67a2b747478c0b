#pragma once

#include <vector>

#include "project/find_files.hpp"
#include "project/options.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// The files whose clips a rig takes, by the command line or else by the configuration.
std::vector<Path> clip_files_for(const Target& target, const LintOptions& options);

/// Gives the rig the clips of those files. Those of the command line replace its own.
void add_clips(Rig& rig, const Target& target, const LintOptions& options);

}  // namespace riglint
