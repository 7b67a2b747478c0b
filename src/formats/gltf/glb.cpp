#include "formats/gltf/glb.hpp"

#include <cstdint>

#include "support/error.hpp"

namespace riglint::gltf {
namespace {

constexpr std::size_t header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;
constexpr std::string_view binary_type{"BIN\0", 4};

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;) word = word << 8 | static_cast<unsigned char>(bytes[offset + i]);
  return word;
}

/// The file up to the length that its header states.
std::string_view stated_content(std::string_view bytes) {
  if (bytes.size() < header_bytes) {
    fail(ErrorCode::malformed, "the file is truncated: it ends inside its header, after {} bytes",
         bytes.size());
  }
  if (word_at(bytes, 4) != 2) refuse_version(fmt::format("{}.0", word_at(bytes, 4)));
  const std::size_t length = word_at(bytes, 8);
  if (length > bytes.size()) {
    fail(ErrorCode::malformed, "the file is truncated: it has {} of its {} bytes", bytes.size(), length);
  }
  return bytes.substr(0, length);
}

/// Some exporters write a byte order mark, or pad with zeros where spaces are due.
std::string_view bare_json(std::string_view chunk) {
  if (chunk.starts_with("\xEF\xBB\xBF")) chunk.remove_prefix(3);
  while (chunk.ends_with('\0')) chunk.remove_suffix(1);
  return chunk;
}

}  // namespace

bool is_glb(std::string_view bytes) {
  // The version's high bytes tell a model from notes that begin with the word.
  return bytes.starts_with("glTF") && (bytes.size() < 8 || word_at(bytes, 4) < 256);
}

Glb split_glb(std::string_view bytes) {
  bytes = stated_content(bytes);
  std::optional<std::string_view> json;
  std::optional<std::string_view> binary;
  for (std::size_t at = header_bytes; at + chunk_header_bytes <= bytes.size() && !(json && binary);) {
    const std::size_t length = word_at(bytes, at);
    const std::string_view type = bytes.substr(at + 4, 4);
    const std::string_view rest = bytes.substr(at + chunk_header_bytes);
    if (length > rest.size()) {
      fail(ErrorCode::malformed, "the chunk at byte {} claims {} bytes, but only {} follow", at, length,
           rest.size());
    }
    if (type == "JSON" && !json) json = rest.substr(0, length);
    if (type == binary_type && !binary) binary = rest.substr(0, length);
    at += chunk_header_bytes + length;
  }
  if (!json) fail(ErrorCode::malformed, "the file has no JSON chunk");
  return {bare_json(*json), binary};
}

void refuse_version(std::string_view version) {
  fail(ErrorCode::unsupported, "glTF {} is not supported; export it as glTF 2.0", version);
}

}  // namespace riglint::gltf
