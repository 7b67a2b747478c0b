#include "formats/scenes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/registry.hpp"
#include "support/capacity.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

using Extensions = std::span<const std::string_view> SceneFormat::*;

const SceneFormat* scene_format_by(Extensions list, const Path& file) {
  const std::string extension = extension_of(file);
  for (const Format* format : all_formats()) {
    if (format->scenes != nullptr && std::ranges::count(format->scenes->*list, extension) > 0) {
      return format->scenes;
    }
  }
  return nullptr;
}

const SceneFormat* format_that_surveys(const Path& file) {
  const SceneFormat* format = format_of_scene(file);
  return format != nullptr ? format : scene_format_by(&SceneFormat::part_extensions, file);
}

/// What lies below a scene, through all of its instances.
struct Below {
  int nesting = 0;
  bool is_still = true;
};

/// A scene that is met again before it is done holds itself, which only reading it can put into words.
Below look_below(const Files& files, const Path& scene, std::map<Path, Below>& seen, std::size_t depth) {
  const auto [known, is_new] = seen.try_emplace(scene, Below{0, false});
  if (!is_new || depth > capacity::nested_files.most) return known->second;
  const SceneSurvey& survey = survey_of(files, scene);
  Below below{0, survey.is_whole && !survey.has_player};
  for (const Path& instance : survey.instances) {
    const Below inner = look_below(files, instance, seen, depth + 1);
    below = {std::max(below.nesting, inner.nesting + 1), below.is_still && inner.is_still};
  }
  return known->second = below;
}

const Below& below_scene(const Files& files, const Path& scene) {
  return files.memo().get<Below>(path_text(scene), [&] {
    std::map<Path, Below> seen;
    return look_below(files, scene, seen, 0);
  });
}

}  // namespace

const SceneFormat* format_of_scene(const Path& file) {
  return scene_format_by(&SceneFormat::scene_extensions, file);
}

bool is_scene_part(const Path& file) {
  return scene_format_by(&SceneFormat::part_extensions, file) != nullptr;
}

bool is_engine_cache(const Path& folder) {
  return std::ranges::any_of(all_formats(), [&](const Format* format) {
    return format->scenes != nullptr && format->scenes->is_cache != nullptr &&
           format->scenes->is_cache(folder);
  });
}

std::optional<Path> engine_project_of(const Files& files, const Path& file) {
  if (const SceneFormat* own = format_of_scene(file)) return own->project_of(files, absolute_path(file));
  for (const Format* format : all_formats()) {
    if (format->scenes == nullptr) continue;
    if (std::optional<Path> project = format->scenes->project_of(files, absolute_path(file))) return project;
  }
  return std::nullopt;
}

const SceneSurvey& survey_of(const Files& files, const Path& file) {
  static const SceneSurvey none;
  const SceneFormat* format = format_that_surveys(file);
  if (format == nullptr) return none;
  const Path whole = absolute_path(file);
  return files.memo().get<SceneSurvey>(path_text(whole), [&] {
    try {
      return format->survey(files, whole);
    } catch (const InputError&) {
      return SceneSurvey{.holds_clips = true, .is_whole = false};  // it may, for all that can be told
    }
  });
}

bool is_still_scene(const Files& files, const Path& scene) {
  return is_scene_file(scene) && below_scene(files, absolute_path(scene)).is_still;
}

int nesting_of(const Files& files, const Path& scene) {
  return is_scene_file(scene) ? below_scene(files, absolute_path(scene)).nesting : 0;
}

std::vector<Path> files_that_animate(const Files& files, std::span<const Path> scenes) {
  std::set<Path> found;
  std::vector<Path> waiting;
  waiting.reserve(scenes.size());
  for (const Path& scene : scenes) waiting.push_back(absolute_path(scene));
  while (!waiting.empty()) {
    const auto [file, is_new] = found.insert(std::move(waiting.back()));
    waiting.pop_back();
    if (!is_new) continue;
    const SceneSurvey& survey = survey_of(files, *file);
    waiting.insert(waiting.end(), survey.instances.begin(), survey.instances.end());
    waiting.insert(waiting.end(), survey.clip_links.begin(), survey.clip_links.end());
  }
  return {found.begin(), found.end()};
}

}  // namespace riglint
