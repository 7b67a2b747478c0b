#include "project/scenes/choose_scenes.hpp"

#include <algorithm>

#include "formats/scenes.hpp"
#include "support/overlay_files.hpp"

namespace riglint {
namespace {

/// Sorted.
std::vector<Path> played_by(std::span<const Target> targets) {
  std::vector<Path> scenes;
  for (const Target& target : targets) {
    if (is_scene_file(target.path)) scenes.push_back(target.path);
  }
  return files_that_animate(disk_files(), scenes);
}

bool is_unplayed_clip(const Path& file, std::span<const Path> played) {
  return !std::ranges::binary_search(played, absolute_path(file)) &&
         survey_of(disk_files(), file).holds_clips;
}

}  // namespace

bool take_still_scenes(std::vector<Target>& targets, const LintOptions& options, ThreadPool& pool) {
  if (std::ranges::none_of(targets, is_scene_file, &Target::path)) return false;
  std::vector<char> is_still(targets.size());
  pool.for_each(targets.size(), [&](std::size_t i) {
    const Target& target = targets[i];
    if (target.named || target.refusal || !is_still_scene(*target.files, target.path)) return;
    // The configuration may lend it clips, or squash it.
    const RigSettings settings = target.config->settings_for(target.config->relative(target.path));
    is_still[i] =
        static_cast<char>(settings.clips_from.empty() && !settings.squashes && !options.settings.squashes);
  });
  std::vector<Target> kept;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (is_still[i] == 0) kept.push_back(std::move(targets[i]));
  }
  targets = std::move(kept);
  return true;
}

std::vector<Path> take_scene_parts(std::vector<Target>& targets) {
  if (std::ranges::none_of(targets, is_scene_part, &Target::path)) return {};
  const std::vector<Path> played = played_by(targets);
  std::vector<Path> unplayed;
  std::erase_if(targets, [&](Target& target) {
    if (target.refusal || !is_scene_part(target.path) || !target.files->has(target.path)) return false;
    if (target.named) {
      target.refusal.emplace(
          ErrorCode::not_a_rig,
          "it is linted in the scenes and prefabs that use it, and none in its project does");
      return false;
    }
    if (is_unplayed_clip(target.path, played)) unplayed.push_back(target.path);
    return true;
  });
  return unplayed;
}

std::vector<Path> clips_in_subfolders(std::span<const Target> targets, std::span<const Path> named) {
  std::vector<Path> folders;
  for (const Path& path : named) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored)) continue;
    const std::optional<Path> project = engine_project_of(disk_files(), path / "file");
    if (project && *project != absolute_path(path)) folders.push_back(absolute_path(path));
  }
  if (folders.empty() || std::ranges::none_of(targets, is_scene_part, &Target::path)) return {};
  const std::vector<Path> played = played_by(targets);
  std::vector<Path> clips;
  for (const Target& target : targets) {
    const auto holds_it = [&](const Path& folder) { return is_within(absolute_path(target.path), folder); };
    if (is_scene_part(target.path) && std::ranges::any_of(folders, holds_it) &&
        is_unplayed_clip(target.path, played)) {
      clips.push_back(target.path);
    }
  }
  return clips;
}

void read_copy_in_place(Target& scene, const Path& place, const Path& copy) {
  const auto files = std::make_shared<OverlayFiles>(disk_files());
  try {
    files->put(place, read_file(copy));
  } catch (const InputError& error) {
    fail(error.code(), "{}: {}", path_text(copy), error.what());
  }
  scene.own_files = files;
  scene.read_through(*files);
  scene.read_from.reset();
}

}  // namespace riglint
