#include "formats/gltf/relink.hpp"

#include "formats/gltf/glb.hpp"
#include "formats/gltf/uri.hpp"
#include "formats/json_patch.hpp"

namespace riglint::gltf {
namespace {

std::string percent_encoded(std::string_view path) {
  constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string uri;
  for (const char c : path) {
    uri += plain.find(c) != std::string::npos ? std::string(1, c)
                                              : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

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
  JsonPatch patch(source.json ? source.file.read() : split_glb(source.file).json.read());
  for (const std::string_view key : {"buffers", "images", "extensions"}) {
    if (const auto list = patch.root().find(key)) relink_uris(*list, source, relink, patch);
  }
  if (!patch.is_changed()) return source.file.read();
  return source.json ? patch.bytes() : replace_chunks(source.file, patch.bytes(), std::nullopt);
}

}  // namespace riglint::gltf
