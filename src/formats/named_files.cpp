#include "formats/named_files.hpp"

#include <algorithm>

#include "formats/gltf/glb.hpp"
#include "formats/gltf/uri.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A JSON file's text, or a GLB's first chunk; else nothing.
std::string json_part_of(const Path& file) {
  constexpr std::size_t length_at = 12;
  constexpr std::size_t chunk_at = 20;
  const std::string head = read_file(file, 4096);
  if (gltf::is_glb(head) && head.size() >= chunk_at) {
    if (head.compare(length_at + 4, 4, "JSON") != 0) {
      return std::string(gltf::split_glb(read_file(file)).json);
    }
    std::size_t length = 0;
    for (std::size_t i = 4; i-- > 0;) length = length << 8 | static_cast<unsigned char>(head[length_at + i]);
    std::string chunk = decode_text(read_file(file, chunk_at + length).erase(0, chunk_at));
    return chunk.erase(chunk.find_last_not_of('\0') + 1);
  }
  const std::string text = decode_text(head);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool may_be_json = first == std::string::npos || text[first] == '{' || text[first] == '/';
  return may_be_json ? decode_text(read_file(file)) : "";
}

std::vector<std::string> file_names_in(const std::string& text) {
  if (text.find("\"uri\"") == std::string::npos && text.find("\"clip_files\"") == std::string::npos) {
    return {};
  }
  const JsonDocument document(text);
  std::vector<std::string> names;
  for (const JsonValue name : document.root().array_or_empty("clip_files")) names.emplace_back(name.string());
  for (const JsonValue buffer : document.root().array_or_empty("buffers")) {
    const std::string_view uri = buffer.string_or("uri", "");
    if (!uri.empty() && !gltf::is_data_uri(uri)) names.push_back(gltf::percent_decoded(uri));
  }
  return names;
}

}  // namespace

std::vector<Path> files_named_by(const Path& rig) {
  std::vector<Path> files;
  try {
    for (std::string& name : file_names_in(json_part_of(rig))) {
      std::ranges::replace(name, '\\', '/');
      // As in `Source::read_beside`, a name never leads to another drive or machine.
      const Path relative = path_from_utf8(name);
      if (!relative.has_root_path()) files.push_back(rig.parent_path() / relative);
    }
  } catch (const InputError&) {
    return {};
  }
  return files;
}

}  // namespace riglint
