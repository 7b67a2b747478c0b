#include "formats/foreign.hpp"

#include <algorithm>
#include <array>

#include "formats/registry.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

struct Foreign {
  std::string_view extensions;  // each between spaces
  std::string_view magic;
  std::string_view what;
  std::string_view advice;
};

constexpr std::string_view export_either = "export it as glTF or FBX";
constexpr std::string_view export_spine_json = "in Spine, choose Export > JSON";

constexpr std::array foreign_formats{
    Foreign{" .blend .blend1 ", "BLENDER", "a Blender project",
            "export it as glTF or FBX, or lint it with riglint's Blender add-on"},
    Foreign{" .ma .mb ", "//Maya ASCII", "a Maya scene", "export it as FBX"},
    Foreign{" .max ", "", "a 3ds Max scene", "export it as FBX"},
    Foreign{" .c4d ", "", "a Cinema 4D project", export_either},
    Foreign{" .skel ", "", "a binary Spine export", export_spine_json},
    Foreign{" .spine ", "", "a Spine project", export_spine_json},
    Foreign{" .usd .usda .usdc .usdz ", "PXR-USDC", "a USD file", export_either},
    Foreign{" .dae ", "", "a COLLADA file", export_either},
    Foreign{" .abc ", "Ogawa", "an Alembic cache", "export the rig that made it as glTF or FBX"},
    Foreign{" .bvh ", "HIERARCHY", "a BVH motion file", "put it on its rig, and export that as glTF or FBX"},
    Foreign{" .obj .stl .ply .3ds ", "", "a static mesh", "export the rig and its clips as glTF or FBX"},
    Foreign{" .uasset .prefab .anim .tscn ", "", "an engine's own asset",
            "lint the glTF or FBX that it came from"},
};

}  // namespace

bool has_model_extension(const Path& path) {
  const std::string extension = extension_of(path);
  return std::ranges::any_of(all_formats(), [&](const Format* format) {
    return std::ranges::count(format->extensions, extension) > 0;
  });
}

void refuse_foreign_file(const Path& path, std::string_view head) {
  const ErrorCode code = has_model_extension(path) ? ErrorCode::malformed : ErrorCode::not_a_rig;
  if (head.empty()) fail(code, "the file is empty");
  // Unity wants binary Spine exports named .skel.bytes.
  const std::string extension = extension_of(extension_of(path) == ".bytes" ? path.stem() : path);
  for (const Foreign& format : foreign_formats) {
    if ((!format.magic.empty() && head.starts_with(format.magic)) ||
        format.extensions.find(" " + extension + " ") != std::string::npos) {
      fail(code, "{}, which riglint does not read; {}", format.what, format.advice);
    }
  }
  if (code == ErrorCode::malformed) {
    fail(code,
         "the file does not start as a {} file does; it is damaged, or is something else under that name",
         extension);
  }
  fail(code, "not a rig; riglint reads glTF, GLB, FBX, {}and its own JSON rigs",
       RIGLINT_SPINE ? "Spine JSON " : "");
}

}  // namespace riglint
