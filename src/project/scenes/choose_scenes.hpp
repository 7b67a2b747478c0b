// A search of an engine's project finds scenes, and the clips and resources that they use. Only a scene that
// may play something is worth reading, and a clip is linted where it is played.
#pragma once

#include <vector>

#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Takes out the scenes that surely play nothing, unless they are named. Returns whether there was any scene.
bool take_still_scenes(std::vector<Target>& targets, const LintOptions& options, ThreadPool& pool);

/// Takes out the parts of scenes, and returns the clips among them that no target plays. One that is named
/// stays, to be refused.
std::vector<Path> take_scene_parts(std::vector<Target>& targets);

/// The clips that a search of less than their whole project came upon. What plays them may lie elsewhere.
std::vector<Path> clips_in_subfolders(std::span<const Target> targets, std::span<const Path> named);

/// A copy of a scene, or of a file that it uses, finds nothing from where it lies. So it is read as if it
/// were at `place`. Throws `InputError`.
void read_copy_in_place(Target& scene, const Path& place, const Path& copy);

}  // namespace riglint
