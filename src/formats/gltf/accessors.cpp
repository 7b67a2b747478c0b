#include "formats/gltf/accessors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

namespace riglint::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF data is read in place");

Component component_of(const JsonValue& owner) {
  const JsonValue type = owner.at("componentType");
  switch (type.count()) {
    case 5120: return Component::int8;
    case 5121: return Component::uint8;
    case 5122: return Component::int16;
    case 5123: return Component::uint16;
    case 5124: return Component::int32;
    case 5125: return Component::uint32;
    case 5126: return Component::float32;
    default: type.fail(fmt::format("unknown component type {}", type.count()));
  }
}

std::size_t size_of(Component component) {
  if (component == Component::int8 || component == Component::uint8) return 1;
  return component == Component::int16 || component == Component::uint16 ? 2 : 4;
}

std::size_t width_of(std::string_view type) {
  if (type == "SCALAR") return 1;
  if (type == "VEC3") return 3;
  return type == "VEC4" ? 4 : 16;
}

/// Points `elements` at the data that `owner` names by "bufferView" and "byteOffset".
Elements located(Buffers& buffers, const JsonValue& owner, Elements elements) {
  const JsonValue reference = owner.at("bufferView");
  const Buffers::View view = buffers.view(reference);
  const std::size_t size = elements.width * size_of(elements.component);
  elements.stride = view.stride != 0 ? view.stride : size;
  if (elements.stride < size) {
    owner.fail(
        fmt::format("its elements have {} bytes, but their view's byteStride is {}", size, view.stride));
  }
  if (elements.count == 0) return elements;
  const std::size_t offset = owner.count_or("byteOffset", 0);
  const bool fits = offset + size <= view.bytes.size() &&
                    elements.count - 1 <= (view.bytes.size() - offset - size) / elements.stride;
  if (!fits) {
    owner.fail(fmt::format("its {} elements run past the end of buffer view {}, which has {} bytes",
                           elements.count, reference.count(), view.bytes.size()));
  }
  elements.data = view.bytes.data() + offset;
  return elements;
}

template <typename Number, typename Stored>
Number converted(Stored stored, bool normalized) {
  if constexpr (std::is_integral_v<Number> && std::is_floating_point_v<Stored>) {
    // Old exporters wrote joints as floats. What is no index becomes one that is out of range.
    return stored >= 0 && stored < 1e9F ? static_cast<Number>(stored) : 1'000'000'000;
  } else if constexpr (std::is_floating_point_v<Number> && std::is_integral_v<Stored>) {
    const auto number = static_cast<Number>(stored);
    constexpr auto one = static_cast<Number>(std::numeric_limits<Stored>::max());
    return normalized ? std::max(number / one, Number{-1}) : number;
  } else {
    return static_cast<Number>(stored);
  }
}

template <typename Stored, typename Number>
void decode_as(const Elements& elements, Range range, Number* out) {
  // Packed elements are one long row, which compilers vectorise.
  const bool packed = elements.stride == elements.width * sizeof(Stored);
  const std::size_t rows = packed ? 1 : range.count;
  const std::size_t columns = packed ? range.count * elements.width : elements.width;
  const bool normalized = elements.normalized;
  for (std::size_t row = 0; row < rows; ++row) {
    const char* from = elements.data + (range.first + row) * elements.stride;
    for (std::size_t column = 0; column < columns; ++column) {
      Stored stored;
      std::memcpy(&stored, from + column * sizeof(Stored), sizeof(Stored));
      *out++ = converted<Number>(stored, normalized);
    }
  }
}

template <typename Number>
void decode(const Elements& elements, Range range, Number* out) {
  if (elements.data == nullptr) return;
  switch (elements.component) {
    case Component::int8: return decode_as<std::int8_t>(elements, range, out);
    case Component::uint8: return decode_as<std::uint8_t>(elements, range, out);
    case Component::int16: return decode_as<std::int16_t>(elements, range, out);
    case Component::uint16: return decode_as<std::uint16_t>(elements, range, out);
    case Component::int32: return decode_as<std::int32_t>(elements, range, out);
    case Component::uint32: return decode_as<std::uint32_t>(elements, range, out);
    case Component::float32: return decode_as<float>(elements, range, out);
  }
}

}  // namespace

Accessor open_accessor(Buffers& buffers, const JsonValue& reference, std::string_view type) {
  const JsonValue json = item_of(buffers.accessors(), reference, "accessor");
  if (const std::string_view found = json.at("type").string(); found != type) {
    reference.fail(
        fmt::format("accessor {} has the type {}, where {} is needed", reference.count(), found, type));
  }
  const Elements shape{.count = json.at("count").count(),
                       .width = width_of(type),
                       .component = component_of(json),
                       .normalized = json.boolean_or("normalized", false)};
  Accessor accessor{json, json.find("bufferView") ? located(buffers, json, shape) : shape};
  if (const std::optional<JsonValue> sparse = json.find("sparse")) {
    Elements values = shape;
    values.count = sparse->at("count").count();
    if (values.count == 0) return accessor;
    const JsonValue indices = sparse->at("indices");
    accessor.sparse = {located(buffers, indices, {.count = values.count, .component = component_of(indices)}),
                       located(buffers, sparse->at("values"), values)};
  }
  return accessor;
}

template <typename Number>
std::vector<Number> read_numbers(const Accessor& accessor, Budget& budget, std::optional<Range> range) {
  const Elements& elements = accessor.elements;
  const Range wanted = range.value_or(Range{0, elements.count});
  if (wanted.first + wanted.count > elements.count) {
    accessor.json.fail(
        fmt::format("it has {} elements, but {} are needed", elements.count, wanted.first + wanted.count));
  }
  budget.spend(wanted.count, elements.width * sizeof(Number), accessor.json);
  std::vector<Number> numbers(wanted.count * elements.width);
  decode(elements, wanted, numbers.data());
  const std::vector<std::uint32_t> replaced = read_sparse_indices(accessor, budget);
  for (std::size_t i = 0; i < replaced.size(); ++i) {
    const std::size_t at = replaced[i] - wanted.first;  // wraps to a large number before the range
    if (at < wanted.count) decode(accessor.sparse->values, {i, 1}, &numbers[at * elements.width]);
  }
  return numbers;
}

template std::vector<float> read_numbers(const Accessor&, Budget&, std::optional<Range>);
template std::vector<double> read_numbers(const Accessor&, Budget&, std::optional<Range>);
template std::vector<std::uint32_t> read_numbers(const Accessor&, Budget&, std::optional<Range>);

std::vector<std::uint32_t> read_sparse_indices(const Accessor& accessor, Budget& budget) {
  if (!accessor.sparse) return {};
  const Elements& elements = accessor.sparse->indices;
  budget.spend(elements.count, sizeof(std::uint32_t), accessor.json);
  std::vector<std::uint32_t> indices(elements.count);
  decode(elements, {0, elements.count}, indices.data());
  if (const std::uint32_t last = std::ranges::max(indices); last >= accessor.elements.count) {
    accessor.json.fail(
        fmt::format("sparse index {} is out of range: the count is {}", last, accessor.elements.count));
  }
  return indices;
}

}  // namespace riglint::gltf
