// An accessor is a typed, strided view of a buffer, perhaps with sparse changes. Its bounds are checked once,
// before any element is read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/gltf/buffers.hpp"

namespace riglint::gltf {

enum class Component : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, float32 };

/// Elements that lie in memory, whose bounds have been checked.
struct Elements {
  const char* data = nullptr;  // null where all are zero
  std::size_t count = 0;
  std::size_t width = 1;  // components in each
  std::size_t stride = 0;
  Component component = Component::float32;
  bool normalized = false;
};

struct Accessor {
  /// Values that replace some of the elements.
  struct Sparse {
    Elements indices;
    Elements values;
  };

  JsonValue json;
  Elements elements;
  std::optional<Sparse> sparse;
};

/// Some consecutive elements of an accessor.
struct Range {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Whether a primitive's attribute says where its vertices go. No other is read.
inline bool places_vertices(std::string_view attribute) {
  return attribute == "POSITION" || attribute.starts_with("JOINTS_") || attribute.starts_with("WEIGHTS_");
}

/// The accessor whose index is `reference`, which must have the glTF type `type`. Decodes nothing.
Accessor open_accessor(Buffers& buffers, const JsonValue& reference, std::string_view type);

/// The components of the elements in `range`, or of all. `Number` is float, double, or std::uint32_t for
/// indices, which are never normalized.
template <typename Number>
std::vector<Number> read_numbers(const Accessor& accessor, Budget& budget, std::optional<Range> range = {});

/// Which elements a sparse accessor replaces; each is below its count.
std::vector<std::uint32_t> read_sparse_indices(const Accessor& accessor, Budget& budget);

}  // namespace riglint::gltf
