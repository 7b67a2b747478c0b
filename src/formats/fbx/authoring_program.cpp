// Programs fill the same FBX records in different ways, so a few of them can be read only by knowing which
// program wrote the file.
#include "formats/fbx/import.hpp"

#include "formats/fbx/scene.hpp"
#include "support/text.hpp"

namespace riglint::fbx {
namespace {

Program program_named(std::string_view name) {
  const std::string lower = ascii_lower(name);
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  if (has("blender")) return Program::blender;
  if (has("maya")) return Program::maya;
  if (has("3ds max") || has("3dsmax")) return Program::max;
  return has("motionbuilder") ? Program::motion_builder : Program::unknown;
}

}  // namespace

Program find_authoring_program(const Record& root) {
  const Record& header = root["FBXHeaderExtension"];
  const Properties info(header["SceneInfo"].exists() ? header["SceneInfo"] : root["Objects"]["SceneInfo"]);
  for (const std::string_view name : {header["Creator"].text(), info.text("LastSaved|ApplicationName"),
                                      info.text("Original|ApplicationName"), root["Creator"].text()}) {
    if (const Program program = program_named(name); program != Program::unknown) return program;
  }
  return Program::unknown;
}

}  // namespace riglint::fbx
