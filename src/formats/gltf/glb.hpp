#pragma once

#include <optional>
#include <string_view>

namespace riglint::gltf {

/// The chunks of a binary glTF file, as views of its bytes.
struct Glb {
  std::string_view json;
  std::optional<std::string_view> binary;
};

/// Needs only the start of the file.
bool is_glb(std::string_view bytes);

Glb split_glb(std::string_view bytes);

[[noreturn]] void refuse_version(std::string_view version);

}  // namespace riglint::gltf
