// A copy that is written to another folder must still find its buffers and images.
#include "formats/gltf/relink.hpp"

#include "formats/gltf/glb.hpp"
#include "formats/gltf/uri.hpp"
#include "formats/json_patch.hpp"

namespace riglint::gltf {
namespace {

void relink_uris(JsonValue value, const Source& source, const Relink& relink, JsonPatch& patch) {
  if (value.is_array() || (value.is_object() && value.key() != "extras")) {
    for (const JsonValue child : value) relink_uris(child, source, relink, patch);
  } else if (value.key() == "uri" && value.is_string() && !is_data_uri(value.string())) {
    if (const auto link = source.new_link(percent_decoded(value.string()), relink)) {
      patch.replace(value, json_quoted(percent_encoded(*link)));
    }
  }
}

}  // namespace

std::string relinked(const Source& source, const Relink& relink) {
  JsonPatch patch(source.json ? source.file.read() : unpadded_json(split_glb(source.file)));
  for (const std::string_view key : {"buffers", "images", "extensions"}) {
    if (const auto list = patch.root().find(key)) relink_uris(*list, source, relink, patch);
  }
  if (!patch.is_changed()) return source.file.read();
  return source.json ? patch.bytes() : replace_chunks(source.file, patch.bytes(), std::nullopt);
}

}  // namespace riglint::gltf
