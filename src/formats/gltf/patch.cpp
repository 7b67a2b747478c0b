#include "formats/gltf/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "formats/gltf/uri.hpp"

namespace riglint::gltf {
namespace {

constexpr int float_component_type = 5126;

PatchJson parse_for_patch(std::string_view text) {
  PatchJson json = PatchJson::parse(text, nullptr, false);
  if (!json.is_object()) {
    throw CannotPatch(
        "its JSON has comments, trailing commas or the like, which glTF does not allow; export it again");
  }
  return json;
}

/// With the line ends and the indent of the old text.
std::string dump_like(const PatchJson& json, std::string_view old_text) {
  const std::size_t first_key = old_text.find('"');
  const std::size_t line_end = old_text.substr(0, first_key).rfind('\n');
  const bool is_indented = line_end != std::string::npos && line_end > old_text.find('{');
  std::string text = is_indented
                         ? json.dump(static_cast<int>(first_key - line_end - 1), old_text[first_key - 1])
                         : json.dump();
  if (old_text.ends_with('\n')) text += '\n';
  if (old_text.find("\r\n") == std::string::npos) return text;
  std::string with_returns;
  for (const char c : text) with_returns += c == '\n' ? "\r\n" : std::string(1, c);
  return with_returns;
}

}  // namespace

Patch::Patch(const Source& source)
    : source_(source),
      glb_(source.json ? std::nullopt : std::optional(split_glb(source.file))),
      binary_chunk_(glb_ ? glb_->binary : std::nullopt),
      buffers_(source, glb_ ? chunk_.emplace(glb_->json.read()).parse_json() : *source.json, binary_chunk_),
      json_(parse_for_patch(chunk_ ? chunk_->text() : source.head)) {
  const JsonValue buffers = buffers_.root().array_or_empty("buffers");
  buffer_ = buffers.size();
  if (buffer_ == 0) return;
  const std::string_view last_uri = buffers[buffer_ - 1].string_or("uri", "");
  if (binary_chunk_ && !buffers[0].find("uri")) {
    grows_binary_chunk_ = true;
    buffer_ = 0;
    bytes_ = binary_chunk_->read();
  } else if (std::optional<std::string> content =
                 is_data_uri(last_uri) ? data_uri_content(last_uri) : std::nullopt) {
    --buffer_;
    bytes_ = std::move(*content);
  }
}

std::size_t Patch::add_accessor(std::span<const double> numbers, std::size_t width) {
  has_new_data_ = true;
  bytes_.append((4 - bytes_.size() % 4) % 4, '\0');
  json_["bufferViews"].push_back(
      {{"buffer", buffer_}, {"byteOffset", bytes_.size()}, {"byteLength", 4 * numbers.size()}});
  for (const double number : numbers) {
    if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
      throw CannotPatch("a new value would be past what single precision can hold");
    }
    bytes_ += little_endian(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
  }
  json_["accessors"].push_back({{"bufferView", json_["bufferViews"].size() - 1},
                                {"componentType", float_component_type},
                                {"count", numbers.size() / width},
                                {"type", width == 1    ? "SCALAR"
                                         : width == 16 ? "MAT4"
                                                       : fmt::format("VEC{}", width)}});
  return json_["accessors"].size() - 1;
}

void Patch::place_buffer() {
  PatchJson& buffer = json_["buffers"][buffer_];
  buffer["byteLength"] = bytes_.size();
  if (!grows_binary_chunk_) buffer["uri"] = data_uri_of(bytes_);
}

std::string Patch::finish() {
  if (has_new_data_) place_buffer();
  if (!glb_) return dump_like(json_, source_.head);
  return replace_chunks(source_.file, json_.dump(),
                        grows_binary_chunk_ ? std::optional<std::string_view>(bytes_) : std::nullopt);
}

}  // namespace riglint::gltf
