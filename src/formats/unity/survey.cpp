#include "formats/unity/survey.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "formats/unity/asset.hpp"
#include "formats/unity/controller.hpp"
#include "support/text.hpp"

namespace riglint::unity {
namespace {

constexpr std::array<std::string_view, 2> surveyed_scenes{".prefab", ".unity"};
constexpr std::array<std::string_view, 3> surveyed_parts{".anim", ".controller", ".overridecontroller"};
constexpr int script_class = 114;

void add_guids(std::string_view text, std::set<std::string>& guids) {
  constexpr std::string_view key = "guid:";
  constexpr std::size_t digits = 32;
  for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
    const std::size_t first = text.find_first_not_of(" \r\n", at + key.size());
    if (first != std::string::npos) guids.insert(ascii_lower(text.substr(first, digits)));
  }
}

/// The clips that an override controller plays in the end. Those that it replaces are not among them.
std::set<std::string> guids_played_through(Project& project, const Asset& overrides) {
  std::set<std::string> own;
  add_guids(read_text(project.files(), meta_of(project.own_path())), own);
  std::set<std::string> guids;
  for (const ObjectText& object : overrides.objects()) {
    if (object.class_id != class_id::override_controller || own.empty()) continue;
    for (const ClipUse& use : clips_of_controller(project, {object.id, *own.begin()})) {
      guids.insert(use.clip.guid);
    }
  }
  return guids;
}

SceneSurvey survey_asset(const Files& files, const Path& path) {
  if (extension_of(path) == ".anim") {
    return {.holds_clips = true, .is_whole = files.open(path).read(0, 16).find("%YAML") != std::string::npos};
  }
  const Source source{.files = files, .path = path, .file = files.open(path)};
  const Asset asset(source.file.read());
  const bool is_controller = !is_scene_file(path);
  SceneSurvey survey{.is_whole = !asset.objects().empty()};
  std::set<std::string> sources;
  std::set<std::string> played;
  for (const ObjectText& object : asset.objects()) {
    if (object.is_stripped) continue;
    const Reference copied = source_of(object);
    if (copied) sources.insert(copied.guid);
    const bool plays = is_player(object.class_id) || (copied && assigns_clips(object));
    survey.has_player |= plays;
    if (plays || (is_controller && object.class_id != script_class)) add_guids(object.body, played);
  }
  Project project(source);
  if (extension_of(path) == ".overridecontroller") {
    played = guids_played_through(project, asset);
    survey.is_whole = survey.is_whole && project.notices().empty();
  }
  const auto add = [&](const std::set<std::string>& guids, auto is_wanted, std::vector<Path>& to) {
    for (const std::string& guid : guids) {
      if (guid.starts_with("0000000000000000")) continue;  // built into Unity
      const Path* file = project.find(guid, "");
      survey.is_whole = survey.is_whole && file != nullptr;
      if (file != nullptr && is_wanted(*file)) to.push_back(*file);
    }
  };
  add(sources, is_scene_file, survey.instances);
  add(played, is_scene_part, survey.clip_links);
  return survey;
}

bool is_project(const Files& files, const Path& folder) {
  return files.has(folder / "ProjectSettings") ||
         (files.has(folder / "Assets") && !files.has(folder / "Assets.meta"));
}

std::optional<Path> project_holding(const Files& files, const Path& file) {
  struct Folder {
    std::optional<Path> path;
  };
  const auto find = [&] {
    const Path folder = project_folder_of(files, file);
    return Folder{is_project(files, folder) ? std::optional(folder) : std::nullopt};
  };
  return files.memo().get<Folder>(path_text(file.parent_path()), find).path;
}

bool is_cache_folder(const Path& folder) {
  constexpr std::array<std::string_view, 5> made{"Library", "Temp", "Logs", "obj", "PackageCache"};
  if (std::ranges::count(made, path_text(folder.filename())) == 0) return false;
  const Path above = absolute_path(folder).parent_path();
  if (above.filename() == "Library") return true;
  // Any folder of art may have a Library beside its Assets.
  return disk_files().has(above / "ProjectSettings" / "ProjectVersion.txt") ||
         (is_project(disk_files(), above) && (disk_files().has(above / "Library" / "PackageCache") ||
                                              disk_files().has(above / "Packages" / "manifest.json")));
}

}  // namespace

const SceneFormat scene_format{"unity",      surveyed_scenes, surveyed_parts,
                               survey_asset, project_holding, is_cache_folder};

}  // namespace riglint::unity
