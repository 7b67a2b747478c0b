#include "project/clips/clip_file_users.hpp"

#include <algorithm>

#include "formats/load.hpp"
#include "project/find/dependencies.hpp"
#include "project/find/shown_paths.hpp"

namespace riglint {
namespace {

/// The files that the configuration gives clips to, and those beside the target, which may list their own.
std::vector<Path> likely_users(const Target& target) {
  std::vector<Path> paths =
      files_matching(*target.files, absolute_path(target.path).parent_path(), "./*.json");
  for (const RigEntry& entry : target.config->rigs) {
    if (entry.settings.clips_from.empty()) continue;
    for (const std::string& pattern : entry.files) {
      std::ranges::move(files_matching(*target.files, target.config->folder, pattern),
                        std::back_inserter(paths));
    }
  }
  return paths;
}

bool takes_clips_from(const Target& other, const Path& real_clip_file, const LintOptions& options) {
  const std::set<Path> used = dependencies_of(other, options);
  return std::ranges::count(used, real_clip_file, real_path) > 0 && is_rig_file(*other.files, other.path);
}

}  // namespace

std::optional<Path> other_user_of(const Path& clip_file, const Target& target, std::span<const Target> run,
                                  const LintOptions& options) {
  const Path real_clip_file = real_path(clip_file);
  const auto is_other_user = [&](const Target& other, const LintOptions& its_options) {
    const Path real = real_path(other.path);
    return real != real_clip_file && real != real_path(target.path) &&
           takes_clips_from(other, real_clip_file, its_options);
  };
  for (const Target& other : run) {
    if (is_other_user(other, options)) return other.path;
  }
  for (const Path& path : likely_users(target)) {
    if (is_other_user({path, false, target.config}, {})) return from_working_folder(path);
  }
  return std::nullopt;
}

}  // namespace riglint
