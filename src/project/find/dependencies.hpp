// What a rig is made of: its own file, all that it links to and so on down, the clip files that the project
// gives it, and its engine's import settings. --changed, the hook, old versions and the guard against
// overwriting all go by this one list. It is read from the files' links, without loading any mesh, so it is
// cheap for a whole repository, and has the files that are missing too.
#pragma once

#include <set>

#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Less its linked clip files. Paths are absolute.
std::set<Path> own_dependencies(const Target& target);

/// A file, and all that it links to.
void add_with_links(const Files& files, const Path& file, std::set<Path>& found);

/// All but its configuration. For a clip file that takes in the mesh that it is played on, to find which the
/// file must be read.
std::set<Path> dependencies_of(const Target& target, const LintOptions& options);

/// Adds the rigs that depend on a named file, which then need not be a rig itself. `linked_clips.hpp` does
/// the same for a clip file that the configuration links. `are_a_change` says that the names come from
/// version control, which gives them from the top of the project.
void name_dependents(std::vector<Target>& targets, std::span<const Path> named, bool are_a_change,
                     ConfigFinder& configs, ThreadPool& pool);

}  // namespace riglint
