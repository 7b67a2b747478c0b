#include "formats/gltf/meshopt.hpp"

#if RIGLINT_MESHOPT
#include <meshoptimizer.h>
#endif

namespace riglint::gltf {

#if RIGLINT_MESHOPT

namespace {

using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using Filter = void (*)(void*, std::size_t, std::size_t);

/// The library asserts its preconditions, so each is tested here first.
void require_layout(bool holds, const JsonValue& packed, std::string_view name) {
  if (!holds) packed.fail(fmt::format("its count and byteStride do not suit {}", name));
}

Decoder decoder_for(const JsonValue& packed, std::size_t count, std::size_t stride) {
  const std::string_view mode = packed.at("mode").string();
  if (mode == "ATTRIBUTES") {
    require_layout(stride > 0 && stride <= 256 && stride % 4 == 0, packed, mode);
    return meshopt_decodeVertexBuffer;
  }
  if (mode != "TRIANGLES" && mode != "INDICES") packed.fail(fmt::format("unknown mode \"{}\"", mode));
  require_layout((stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0), packed, mode);
  if (mode == "INDICES") return meshopt_decodeIndexSequence;
  return meshopt_decodeIndexBuffer;
}

Filter filter_for(const JsonValue& packed, std::size_t stride) {
  const std::string_view filter = packed.string_or("filter", "NONE");
  if (filter == "NONE") return nullptr;
  if (filter == "OCTAHEDRAL") {
    require_layout(stride == 4 || stride == 8, packed, filter);
    return meshopt_decodeFilterOct;
  }
  if (filter == "QUATERNION") {
    require_layout(stride == 8, packed, filter);
    return meshopt_decodeFilterQuat;
  }
  if (filter == "EXPONENTIAL") {
    require_layout(stride % 4 == 0, packed, filter);
    return meshopt_decodeFilterExp;
  }
  // That leaves COLOR, which no position, weight or key can use.
  packed.fail(fmt::format("the filter \"{}\" is not supported", filter), ErrorCode::unsupported);
}

}  // namespace

std::string meshopt_refusal(const JsonValue& packed, std::string_view stream) {
  // A stream's first byte is its kind and version. Version 1 of the attribute codec came with 0.23.
  const bool too_new = MESHOPTIMIZER_VERSION < 230 && stream.starts_with('\xA1');
  if (!too_new || packed.at("mode").string() != "ATTRIBUTES") return {};
  return "this riglint was built with a meshoptimizer older than 0.23, which cannot decode the file; "
         "compress it with EXT_meshopt_compression, or lint it before it is compressed";
}

std::vector<char> decode_meshopt(const JsonValue& packed, std::string_view stream, Budget& budget) {
  const std::size_t count = packed.at("count").count();
  const std::size_t stride = packed.at("byteStride").count();
  const Decoder decode = decoder_for(packed, count, stride);
  const Filter filter = filter_for(packed, stride);
  budget.spend(count, stride, packed);
  std::vector<char> bytes(count * stride);
  if (bytes.empty()) return bytes;
  const auto* data = reinterpret_cast<const unsigned char*>(stream.data());
  if (decode(bytes.data(), count, stride, data, stream.size()) != 0) {
    packed.fail("the compressed data is damaged");
  }
  if (filter != nullptr) filter(bytes.data(), count, stride);
  return bytes;
}

#else

std::string meshopt_refusal(const JsonValue& /*packed*/, std::string_view /*stream*/) {
  return "this riglint was built without meshoptimizer; lint the file before it is compressed";
}

std::vector<char> decode_meshopt(const JsonValue& packed, std::string_view stream, Budget& /*budget*/) {
  packed.fail(meshopt_refusal(packed, stream), ErrorCode::unsupported);
}

#endif

}  // namespace riglint::gltf
