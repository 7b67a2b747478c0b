// A game may play clips on a rig that nobody has told riglint of. They are found as a person would find them:
// files near the rig, or in the same run, that draw nothing and key the same bones.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "project/find/find_files.hpp"
#include "repair/subject.hpp"

namespace riglint {

/// "Hero" for Hero@run.fbx, which is a clip file even if it was exported with its skin.
std::string owner_by_name(const Path& file);

/// Remembers each file's skeleton, so that a folder of rigs is read once and not once for each.
class UnlinkedClipFinder {
 public:
  explicit UnlinkedClipFinder(std::span<const Target> run) : run_(run) {}

  /// Bound to `rig`, which is the target's. A file that cannot be read, or does not fit, has none.
  std::vector<UnlinkedClip> clips_for(const Target& target, const Rig& rig, std::span<const Path> linked);

 private:
  /// Those in a folder and up to `depth` folders below it that may be clip files.
  const std::vector<Path>& clip_files_under(const Path& folder, int depth);
  /// The nodes of a clip file. Any other file has none.
  const Rig& skeleton_in(const Path& file);

  std::span<const Target> run_;
  std::optional<std::vector<Path>> in_run_;
  std::map<std::pair<Path, int>, std::vector<Path>> by_folder_;
  std::map<Path, Rig> skeletons_;
};

}  // namespace riglint
