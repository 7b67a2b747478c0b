// A clip file alone has no mesh, so most checks cannot run on it. Where the configuration links it to one, it
// is linted there, and only there.
#pragma once

#include <vector>

#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Takes out each clip file that a rig among the targets plays, unless it has a mesh of its own. With
/// `adds_rigs`, the rigs that play a target's clips are added first, for those clips alone.
void link_clip_files(std::vector<Target>& targets, ConfigFinder& configs, const LintOptions& options,
                     bool adds_rigs, ThreadPool& pool);

}  // namespace riglint
