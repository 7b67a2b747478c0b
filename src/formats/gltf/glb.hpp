#pragma once

#include <optional>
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

[[noreturn]] void refuse_version(std::string_view version);

}  // namespace riglint::gltf
