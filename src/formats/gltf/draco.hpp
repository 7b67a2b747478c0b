#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/gltf/accessors.hpp"

namespace riglint::gltf {

/// What KHR_draco_mesh_compression holds of one primitive's shape and skin.
struct DracoPrimitive {
  struct Attribute {
    std::vector<char> bytes;
    Elements elements;  // in `bytes`
  };

  std::vector<std::uint32_t> corners;  // three for each triangle
  std::map<std::string_view, Attribute> attributes;
};

/// Nothing where the primitive is to be read from its accessors.
std::optional<DracoPrimitive> decode_draco(Buffers& buffers, const JsonValue& primitive);

}  // namespace riglint::gltf
