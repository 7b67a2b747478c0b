#include "formats/gltf/glb.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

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

[[noreturn]] void refuse_truncated(const File& file, std::size_t length) {
  fail(ErrorCode::malformed, "the file is truncated: it has {} of its {} bytes", file.size(), length);
}

/// Godot 4.2 counts the header of an empty binary chunk, which it then does not write.
std::size_t stated_length(const File& file) {
  const std::string bytes = file.read(0, header_bytes);
  if (bytes.size() < header_bytes) {
    fail(ErrorCode::malformed, "the file is truncated: it ends inside its header, after {} bytes",
         bytes.size());
  }
  if (word_at(bytes, 4) != 2) refuse_version(fmt::format("{}.0", word_at(bytes, 4)));
  const std::size_t length = word_at(bytes, 8);
  if (length > file.size() && length != file.size() + chunk_header_bytes) refuse_truncated(file, length);
  return length;
}

}  // namespace

bool is_glb(std::string_view bytes) {
  // The version's high bytes tell a model from notes that begin with the word.
  return bytes.starts_with("glTF") && (bytes.size() < 8 || word_at(bytes, 4) < 256);
}

Glb split_glb(const File& file) {
  const std::size_t stated = stated_length(file);
  const std::size_t end = std::min(stated, file.size());
  std::optional<File> json;
  std::optional<File> binary;
  // Each chunk costs a read, and a file of zeros would be nothing but empty chunks.
  constexpr int most_chunks = 1000;
  std::size_t at = header_bytes;
  for (int i = 0; i < most_chunks && at + chunk_header_bytes <= end && !(json && binary); ++i) {
    const std::string header = file.read(at, chunk_header_bytes);
    const std::size_t length = word_at(header, 0);
    const std::size_t first = at + chunk_header_bytes;
    if (length > end - first) {
      if (stated > end) refuse_truncated(file, stated);
      fail(ErrorCode::malformed, "the chunk at byte {} claims {} bytes, but only {} follow", at, length,
           end - first);
    }
    if (header.ends_with("JSON") && !json) json = file.part(first, length);
    if (header.ends_with(binary_type) && !binary) binary = file.part(first, length);
    at = first + length;
  }
  if (stated > end && (binary || at != end)) refuse_truncated(file, stated);
  if (!json) fail(ErrorCode::malformed, "the file has no JSON chunk");
  return {*json, binary};
}

std::string unpadded_json(const Glb& glb) {
  const std::string bytes = glb.json.read();
  TextForm form;
  std::string text = decode_text(bytes, &form);
  // Padding is counted in bytes, so UTF-16 and UTF-32 become the UTF-8 that glTF asks for.
  if (form.encoding == Encoding::utf8 || form.encoding == Encoding::windows_1252) text = bytes;
  return text.erase(text.find_last_not_of(std::string_view(" \0", 2)) + 1);
}

std::string little_endian(std::uint32_t word) {
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift & 0xFF);
  return bytes;
}

std::string replace_chunks(const File& file, std::string_view json, std::optional<std::string_view> binary) {
  const std::string old = file.read(0, stated_length(file));
  std::string bytes = old.substr(0, header_bytes);
  std::optional<std::string_view> new_json = json;
  std::size_t at = header_bytes;
  // `split_glb` has checked the chunks as far as these two.
  while ((new_json || binary) && at + chunk_header_bytes <= old.size()) {
    const std::string_view type = std::string_view(old).substr(at + 4, 4);
    std::string_view content = std::string_view(old).substr(at + chunk_header_bytes, word_at(old, at));
    at += chunk_header_bytes + content.size();
    if (type == "JSON") content = std::exchange(new_json, std::nullopt).value_or(content);
    if (type == binary_type) content = std::exchange(binary, std::nullopt).value_or(content);
    const std::size_t padding = (4 - content.size() % 4) % 4;
    bytes.append(little_endian(static_cast<std::uint32_t>(content.size() + padding)))
        .append(type)
        .append(content);
    bytes.append(padding, type == "JSON" ? ' ' : '\0');
  }
  bytes.append(old, at);
  if (bytes.size() > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorCode::too_large, "the result would be past the 4 GB that a GLB can hold");
  }
  return bytes.replace(8, 4, little_endian(static_cast<std::uint32_t>(bytes.size())));
}

void refuse_version(std::string_view version) {
  fail(ErrorCode::unsupported, "glTF {} is not supported; export it as glTF 2.0", version);
}

}  // namespace riglint::gltf
