#include "formats/gltf/gltf.hpp"

#include "formats/gltf/animations.hpp"
#include "formats/gltf/extensions.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/gltf/nodes.hpp"
#include "formats/gltf/parts.hpp"
#include "formats/rig_json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace gltf {
namespace {

bool recognises(const Source& source) {
  if (!source.json) return is_glb(source.bytes);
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

Rig read_document(const Source& source, const JsonValue& root, std::optional<std::string_view> binary_chunk) {
  require_version_2(root);
  Rig rig;
  check_extensions(root, rig);
  rig.origin = {FileFormat::gltf, is_from_blender(root) ? Program::blender : Program::unknown};
  Buffers buffers(source, root, binary_chunk);
  std::vector<NodeLink> links = read_nodes(root, rig);
  read_parts(buffers, links, rig);
  read_animations(buffers, links, rig);
  return rig;
}

JsonValue parse_json_chunk(std::string_view chunk, std::optional<JsonDocument>& document,
                           std::vector<std::string>& notices) {
  try {
    return parse_rig_json(chunk, document, notices);
  } catch (const InputError& error) {
    fail(error.code(), "the JSON chunk: {}", error.what());
  }
}

Rig read(const Source& source) {
  if (source.json) return read_document(source, *source.json, std::nullopt);
  const Glb glb = split_glb(source.bytes);
  std::optional<JsonDocument> document;
  std::vector<std::string> notices;
  Rig rig = read_document(source, parse_json_chunk(glb.json, document, notices), glb.binary);
  rig.notices.insert(rig.notices.end(), notices.begin(), notices.end());
  return rig;
}

}  // namespace
}  // namespace gltf

const Format gltf_format{.name = "gltf", .recognises = gltf::recognises, .read = gltf::read};

}  // namespace riglint
