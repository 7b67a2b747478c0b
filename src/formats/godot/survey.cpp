#include "formats/godot/survey.hpp"

#include <array>

#include "formats/godot/resources.hpp"
#include "support/error.hpp"

namespace riglint::godot {
namespace {

constexpr std::array<std::string_view, 1> surveyed_scenes{".tscn"};
constexpr std::array<std::string_view, 2> surveyed_parts{".tres", ".res"};

/// Its header names its type, unless it is compressed.
SceneSurvey survey_binary(const File& file) {
  const std::string head = file.read(0, 256);
  refuse_lfs_pointer(head);
  const auto is_of_type = [&](std::string type) { return head.find(type += '\0') != std::string::npos; };
  return {.holds_clips = is_of_type("Animation") || is_of_type("AnimationLibrary"), .is_whole = false};
}

SceneSurvey survey_file(const Files& files, const Path& path) {
  const File file = files.open(path);
  if (!is_text_resource(path)) return survey_binary(file);
  std::string text = read_text(file);
  const bool is_a_scene = is_scene_file(path);
  if (!is_a_scene && text.find("type=\"Animation") == std::string::npos) return {};
  const ResourceFile resource(path, std::move(text));
  SceneSurvey survey{.is_whole = !is_a_scene || !resource.nodes.empty()};
  for (const Section& section : resource.text.sections()) {
    const std::string type = section.tag == "node" ? "" : section.attribute("type").string();
    const bool is_clips = type == "Animation" || type == "AnimationLibrary";
    (is_a_scene ? survey.has_player : survey.holds_clips) |= is_clips;
    if (section.tag != "ext_resource" || !(is_clips || type == "PackedScene")) continue;
    try {
      Path link = absolute_path(linked_path(files, path, section));
      if (is_clips || is_scene_file(link)) {
        (is_clips ? survey.clip_links : survey.instances).push_back(std::move(link));
      }
    } catch (const InputError&) {
      survey.is_whole = false;
    }
  }
  return survey;
}

std::optional<Path> project_folder(const Files& files, const Path& file) {
  return project_of(files, file).folder;
}

}  // namespace

const SceneFormat scene_format{"godot", surveyed_scenes, surveyed_parts, survey_file, project_folder};

}  // namespace riglint::godot
