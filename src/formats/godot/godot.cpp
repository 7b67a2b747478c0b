// Godot's text scenes, of Godot 4 and 3. A `.tres` is recognised too, so that its links can be followed, but
// it is linted only through the scenes that use it. No script is ever run.
#include <algorithm>
#include <array>

#include "formats/godot/scene.hpp"
#include "formats/godot/survey.hpp"
#include "formats/text_patch.hpp"
#include "support/error.hpp"

namespace riglint {
namespace godot {
namespace {

constexpr std::array<std::string_view, 1> scene_extensions{".tscn"};

/// Past any blank lines and comments.
std::string_view first_line(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!line.starts_with(';')) return line;
    text.remove_prefix(line.size());
  }
}

bool is_scene(const Source& source) { return first_line(source.head).starts_with("[gd_scene"); }

bool recognises(const Source& source) {
  return is_scene(source) || first_line(source.head).starts_with("[gd_resource");
}

Rig read(const Source& source) {
  if (!is_scene(source)) {
    fail(ErrorCode::not_a_rig, "a Godot resource, which has no nodes; lint a scene that uses it");
  }
  LoadedScene scene(source);
  read_scene(scene);
  return std::move(scene.rig);
}

/// Godot writes a file's links before all else, so the rest of it is not parsed, and may be damaged.
TextFile text_with_links(const Source& source) {
  std::string text = read_text(source.file);
  const std::size_t last = text.rfind("\n[ext_resource");
  text.resize(last == std::string::npos ? 0 : std::min(text.find('\n', last + 1), text.size()));
  return TextFile(std::move(text));
}

std::vector<std::string> links(const Source& source) {
  const Path folder = absolute_path(source.path).parent_path();
  std::vector<std::string> names;
  const auto add = [&](const Path& path) {
    names.push_back(path_text(absolute_path(path).lexically_relative(folder)));
  };
  const std::optional<Path>& project = project_of(source.files, source.path).folder;
  if (project && is_scene(source)) add(*project / "project.godot");
  const TextFile text = text_with_links(source);
  for (const Section& link : text.sections()) {
    if (link.tag != "ext_resource" || !is_needed(link)) continue;
    try {
      const Path path = linked_path(source.files, source.path, link);
      add(path);
      if (!is_text_resource(path)) add(import_file_of(path));
    } catch (const InputError&) {
      continue;  // reading the scene names it
    }
  }
  return names;
}

/// A `res://` path holds anywhere in the project.
std::string relinked(const Source& source, const Relink& relink) {
  TextPatch patch(source.file.read());
  const TextFile text{std::string(patch.text())};
  for (const Section& link : text.sections()) {
    const Value path = link.tag == "ext_resource" ? link.attribute("path") : Value{};
    if (const std::optional<std::string> moved = source.new_link(path.string(), relink)) {
      patch.replace(path.first(), path.end(), string_literal(*moved));
    }
  }
  return patch.bytes();
}

}  // namespace
}  // namespace godot

extern const Editor godot_editor;

extern const Format godot_format{.name = "godot",
                                 .title = "Godot scenes",
                                 .extensions = godot::scene_extensions,
                                 .recognises = godot::recognises,
                                 .read = godot::read,
                                 .links = godot::links,
                                 .relinked = godot::relinked,
                                 .editor = &godot_editor,
                                 .scenes = &godot::scene_format};

}  // namespace riglint
