// The binary container: a header, then chunks that each have a length and a type, and fill whole words.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/file_source.hpp"

namespace riglint::gltf {

/// The chunks of a binary glTF file.
struct Glb {
  File json;
  std::optional<File> binary;
};

/// Needs only the start of the file.
bool is_glb(std::string_view bytes);

Glb split_glb(const File& file);

/// The JSON chunk's text, ready to be changed and padded again.
std::string unpadded_json(const Glb& glb);

/// The same file with a new JSON chunk, and a new binary chunk if one is given. Any other chunk stays.
std::string replace_chunks(const File& file, std::string_view json, std::optional<std::string_view> binary);

std::string little_endian(std::uint32_t word);

[[noreturn]] void refuse_version(std::string_view version);

}  // namespace riglint::gltf
