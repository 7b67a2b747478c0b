// An engine's project has thousands of scenes, and few of them are animated. A glance at a file's text says
// whether it can be, and which files it leads to, so that only those few are read. Each file gets one glance
// a run, however many scenes use it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "support/file_source.hpp"

namespace riglint {

/// Paths are absolute.
struct SceneSurvey {
  bool has_player = false;  // of its own, or it gives an instance's player other clips
  bool holds_clips = false;
  /// False where it is damaged or binary, or where it names a scene or a clip that cannot be found.
  bool is_whole = true;
  std::vector<Path> instances;   // scenes, and not models
  std::vector<Path> clip_links;  // files that hold clips, or that lead to some
};

struct SceneFormat {
  std::string_view engine;  // as `Origin` has it
  std::span<const std::string_view> scene_extensions;
  /// Of the files that scenes use, and that may hold clips or link to other files.
  std::span<const std::string_view> part_extensions;
  /// Fails where the file is damaged.
  SceneSurvey (*survey)(const Files& files, const Path& file);
  /// The folder of the project that a file is in.
  std::optional<Path> (*project_of)(const Files& files, const Path& file);
  /// Whether the engine fills this folder by itself. Null where it hides them all.
  bool (*is_cache)(const Path& folder) = nullptr;
};

/// By its name. Null for any other file.
const SceneFormat* format_of_scene(const Path& file);
inline bool is_scene_file(const Path& file) { return format_of_scene(file) != nullptr; }
/// Whether its name is that of a clip, a controller or another resource.
bool is_scene_part(const Path& file);

bool is_engine_cache(const Path& folder);
std::optional<Path> engine_project_of(const Files& files, const Path& file);

/// Empty for a file that is no scene and no part of one. It lives as long as `files`.
const SceneSurvey& survey_of(const Files& files, const Path& file);

/// Whether a scene surely plays nothing, through all of its instances.
bool is_still_scene(const Files& files, const Path& scene);

/// The scene, its instances, and all that leads from those to clips.
std::vector<Path> files_that_animate(const Files& files, std::span<const Path> scenes);

/// How deep its instances are nested: 0 for a scene with none.
int nesting_of(const Files& files, const Path& scene);

}  // namespace riglint
