// Unity's prefabs and scenes, with the controllers, clips, sprites and models that they name.
#include <algorithm>
#include <array>

#include "formats/source.hpp"
#include "formats/unity/editor.hpp"
#include "formats/unity/import.hpp"
#include "formats/unity/survey.hpp"
#include "support/text.hpp"

namespace riglint {
namespace unity {
namespace {

constexpr std::array<std::string_view, 2> extensions{".prefab", ".unity"};

/// By name, since all of Unity's assets start alike, and a binary one must be told what to do.
bool recognises(const Source& source) {
  return std::ranges::count(extensions, extension_of(source.path)) > 0;
}

Rig read_in(Project& project, const Source& source) {
  Asset own(source.file.read());
  if (own.objects().empty()) fail(ErrorCode::malformed, "it holds no object; it may have been cut short");
  Models models(project);
  Hierarchy hierarchy(project, models, own);
  Import import{project, models, hierarchy};
  import.rig.documents.front().origin = unity_origin;
  read_nodes(import);
  read_physics(import);
  read_clips(import);
  read_renderers(import);
  find_bind_scales(import);
  for (const auto& [feature, names] : import.omissions) {
    import.rig.unsimulated.push_back(
        valid_utf8(fmt::format("{} ({})", feature, listed(std::vector(names.begin(), names.end())))));
  }
  import.rig.notices = project.notices();
  return std::move(import.rig);
}

Rig read(const Source& source) {
  Project project(source);
  return read_in(project, source);
}

/// Only a reading tells which files it needs. One that fails still depends on those that it came to.
std::vector<std::string> links(const Source& source) {
  Project project(source);
  try {
    read_in(project, source);
  } catch (const InputError&) {
    return project.links();
  }
  return project.links();
}

}  // namespace
}  // namespace unity

extern const Format unity_format{.name = "unity",
                                 .title = "Unity",
                                 .extensions = unity::extensions,
                                 .recognises = unity::recognises,
                                 .read = unity::read,
                                 .links = unity::links,
                                 .editor = &unity::editor,
                                 .scenes = &unity::scene_format};

}  // namespace riglint
