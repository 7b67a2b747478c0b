// glTF 2.0, as JSON or as GLB.
#include <array>

#include "formats/gltf/animations.hpp"
#include "formats/gltf/extensions.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/gltf/instances.hpp"
#include "formats/gltf/nodes.hpp"
#include "formats/gltf/parts.hpp"
#include "formats/gltf/relink.hpp"
#include "formats/gltf/uri.hpp"
#include "formats/gltf/zeros.hpp"
#include "formats/rig_text.hpp"
#include "formats/source.hpp"
#include "support/text.hpp"

namespace riglint {
namespace gltf {
namespace {

constexpr std::array<std::string_view, 3> file_extensions{".glb", ".gltf", ".vrm"};

bool recognises(const Source& source) {
  if (!source.json) return is_glb(source.head);
  const JsonValue& root = *source.json;
  // So that a glTF file with a damaged header is told what is wrong with it.
  if (root.find("accessors") && root.find("bufferViews")) return true;
  const std::optional<JsonValue> asset = root.find("asset");
  const bool is_tileset = root.find("geometricError") || root.find("root");  // 3D Tiles has the same header
  return asset && asset->is_object() && asset->find("version") && !is_tileset;
}

void require_version_2(const JsonValue& root) {
  const JsonValue asset = root.at("asset");
  const JsonValue stated = asset.at("version");
  const std::string version =
      stated.is_number() ? fmt::format("{:.1f}", stated.number()) : std::string(stated.string());
  if (version != "2" && !version.starts_with("2.")) refuse_version(version);
  // Later minor versions are compatible unless the file says otherwise.
  const std::string_view least = asset.string_or("minVersion", "2.0");
  if (least != "2.0" && least != "2") refuse_version(least);
}

bool is_from_blender(const JsonValue& root) {
  return ascii_lower(name_of(root.at("asset"), "generator")).find("blender") != std::string::npos;
}

Rig read_document(const Source& source, const JsonValue& root, const std::optional<File>& binary_chunk) {
  require_version_2(root);
  Rig rig;
  check_extensions(root, rig);
  rig.documents.front().origin = {.program = is_from_blender(root) ? Program::blender : Program::unknown,
                                  .could_be_fbx = true};
  Buffers buffers(source, root, binary_chunk);
  std::vector<NodeLink> links = read_nodes(root, source.options, rig);
  read_parts(buffers, source.options.extent, links, rig);
  read_instances(buffers, rig);
  read_animations(buffers, links, rig);
  check_zeros(buffers, rig);
  return rig;
}

JsonValue parse_json_chunk(RigText& chunk) try {
  return chunk.parse_json();
} catch (const InputError& error) {
  fail(error.code(), "the JSON chunk: {}", error.what());
}

Rig read(const Source& source) {
  if (source.json) return read_document(source, *source.json, std::nullopt);
  const Glb glb = split_glb(source.file);
  RigText chunk(glb.json.read());
  Rig rig = read_document(source, parse_json_chunk(chunk), glb.binary);
  chunk.add_notice(rig);
  return rig;
}

std::vector<std::string> buffer_files(const Source& source) {
  std::optional<RigText> chunk;
  const JsonValue root =
      source.json ? *source.json : chunk.emplace(split_glb(source.file).json.read()).parse_json();
  std::vector<std::string> names;
  for (const JsonValue buffer : root.array_or_empty("buffers")) {
    const std::string_view uri = buffer.string_or("uri", "");
    if (!uri.empty() && !is_data_uri(uri)) names.push_back(percent_decoded(uri));
  }
  return names;
}

}  // namespace
}  // namespace gltf

extern const Editor gltf_editor;

extern const Format gltf_format{
    .name = "gltf",
    .title = "glTF, GLB",
    .extensions = gltf::file_extensions,
    .recognises = gltf::recognises,
    .read = gltf::read,
    .links = gltf::buffer_files,
    .relinked = gltf::relinked,
    .editor = &gltf_editor,
    .json_signs = {
        " accessors asset ", "",
        " accessors animations asset bufferViews buffers cameras extensions extensionsRequired "
        "extensionsUsed extras images materials meshes nodes samplers scene scenes skins textures ",
        " accessors bufferViews primitives samplers "}};

}  // namespace riglint
