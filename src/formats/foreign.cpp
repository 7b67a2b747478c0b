#include "formats/foreign.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <sstream>
#include <unordered_set>

#include "formats/registry.hpp"
#include "formats/scenes.hpp"
#include "support/error.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"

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
    Foreign{" .scn ", "", "a binary Godot scene", "save it as a .tscn"},
    Foreign{" .uasset ", "", "an engine's own asset", "lint the glTF or FBX that it came from"},
};

/// The foreign files that a run reports as unread: by extension, and by a text that they have if animated.
const std::map<std::string_view, std::string_view> animation_signs{{".abc", ""},
                                                                   {".blend", ""},
                                                                   {".bvh", ""},
                                                                   {".c4d", ""},
                                                                   {".dae", "<library_animations"},
                                                                   {".ma", ""},
                                                                   {".max", ""},
                                                                   {".mb", ""},
                                                                   {".scn", ""},
                                                                   {".skel", ""},
                                                                   {".spine", ""},
                                                                   {".usd", ""},
                                                                   {".usda", ".timeSamples"},
                                                                   {".usdc", ""},
                                                                   {".usdz", ""}};

/// Unity wants binary Spine exports named .skel.bytes.
std::string telling_extension(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".bytes" ? extension_of(path.stem()) : extension;
}

const Foreign* find_foreign(const std::string& extension, std::string_view head) {
  const auto* found = std::ranges::find_if(foreign_formats, [&](const Foreign& format) {
    return (!format.magic.empty() && head.starts_with(format.magic)) ||
           format.extensions.find(" " + extension + " ") != std::string::npos;
  });
  return found == foreign_formats.end() ? nullptr : found;
}

std::unordered_set<std::string> words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), std::istream_iterator<std::string>()};
}

std::string text_of(const Foreign& format) {
  return fmt::format("{}, which riglint does not read; {}", format.what, format.advice);
}

}  // namespace

bool is_never_read(const Path& path) {
  static const std::unordered_set<std::string> extensions = words_of(
      // code and documents
      ".c .cc .cpp .cs .csproj .css .csv .gd .go .h .hpp .htm .html .ini .inl .java .js .kt .log .lua "
      ".m .md .mm .pdf .py .rs .sh .sln .swift .ts .xml .yaml .yml "
      // shaders and fonts
      ".cginc .compute .frag .gdshader .glsl .hlsl .shader .shadergraph .usf .ush .vert .otf .ttf "
      // sound and film
      ".aif .aiff .avi .bank .bnk .flac .mov .mp3 .mp4 .ogg .wav .webm .wem "
      // engines' own
      ".asmdef .mat .mtl .uasset .ubulk .uexp .umap "
      // built
      ".7z .a .class .dll .dylib .exe .gz .jar .lib .o .pak .pdb .pyc .so .zip");
  return extensions.contains(extension_of(path));
}

bool is_never_a_rig(const Path& path) {
  static const std::unordered_set<std::string> extensions = words_of(
      // pictures
      ".aseprite .atlas .bmp .dds .exr .gif .hdr .ico .jpeg .jpg .kra .ktx .ktx2 .png .psb .psd .svg .tga "
      ".tif "
      ".tiff .webp .xcf "
      // engines' own
      ".asset .controller .import .meta .overridecontroller .uid");
  return is_never_read(path) || (extensions.contains(extension_of(path)) && !has_rig_extension(path));
}

bool is_foreign_art(const Path& path, std::string_view head) {
  return find_foreign(telling_extension(path), head) != nullptr;
}

std::string unread_animation_kind(const Path& path) {
  std::string extension = telling_extension(path);
  const auto sign = animation_signs.find(extension);
  if (sign == animation_signs.end()) return "";
  try {
    if (sign->second.empty()) return extension;
    const std::string text = read_file(path);
    refuse_lfs_pointer(text);
    return text.find(sign->second) == std::string::npos ? "" : extension;
  } catch (const InputError&) {
    return extension;  // it may have some, for all that can be told
  }
}

std::string unread_kind_text(const std::string& kind) {
  if (is_scene_part("clip" + kind)) return "a file of clips that no scene or prefab of this run plays";
  const Foreign* format = find_foreign(kind, "");
  return format != nullptr ? text_of(*format) : "of a kind that riglint does not read";
}

bool has_model_extension(const Path& path) {
  return has_rig_extension(path) && !is_scene_file(path) && !is_scene_part(path);
}

bool has_rig_extension(const Path& path) {
  const std::string extension = extension_of(path);
  return std::ranges::any_of(all_formats(), [&](const Format* format) {
    return std::ranges::count(format->extensions, extension) > 0;
  });
}

void refuse_foreign_file(const Path& path, std::string_view head) {
  const ErrorCode code = has_rig_extension(path) ? ErrorCode::malformed : ErrorCode::not_a_rig;
  if (head.empty()) fail(code, "the file is empty");
  const std::string extension = telling_extension(path);
  if (const Foreign* format = find_foreign(extension, head)) throw InputError(code, text_of(*format));
  if (code == ErrorCode::malformed) {
    refuse_merge_conflict(head);
    fail(code,
         "the file does not start as a {} file does; it is damaged, or is something else under that name",
         extension);
  }
  std::vector<std::string> titles;
  for (const Format* format : all_formats()) titles.emplace_back(format->title);
  std::rotate(titles.begin(), titles.begin() + 1, titles.end());  // our own comes last
  fail(code, "not a rig; riglint reads {}", listed(titles, titles.size()));
}

}  // namespace riglint
