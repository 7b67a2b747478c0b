#include "formats/gltf/draco.hpp"

#include "formats/gltf/extensions.hpp"

#if RIGLINT_DRACO
#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <new>
#include <stdexcept>
#endif

namespace riglint::gltf {
namespace {

#if RIGLINT_DRACO

[[noreturn]] void fail_damaged(const JsonValue& packed) { packed.fail("the compressed data is damaged"); }

/// The library sets memory aside on the word of the stream's header, so we weigh its claims first.
void require_modest_header(std::string_view stream, const JsonValue& packed, Budget& budget) {
  constexpr std::size_t header_bytes = 11;  // "DRACO", major, minor, geometry type, method, two of flags
  if (stream.size() < header_bytes || !stream.starts_with("DRACO")) fail_damaged(packed);
  if (stream[5] != 2 || stream[6] != 2 || stream[7] != draco::TRIANGULAR_MESH) {
    packed.fail("only triangle meshes in version 2.2 of Draco's format are supported",
                ErrorCode::unsupported);
  }
  draco::DecoderBuffer rest;
  rest.Init(stream.data() + header_bytes, stream.size() - header_bytes, DRACO_BITSTREAM_VERSION(2, 2));
  const bool has_metadata = (stream[10] & 0x80) != 0;
  draco::GeometryMetadata metadata;
  if (has_metadata && !draco::MetadataDecoder().DecodeGeometryMetadata(&rest, &metadata)) {
    fail_damaged(packed);
  }

  std::uint32_t vertices = 0;
  std::uint32_t triangles = 0;
  std::uint8_t traversal = 0;
  const bool whole = stream[8] == draco::MESH_SEQUENTIAL_ENCODING
                         ? draco::DecodeVarint(&triangles, &rest) && draco::DecodeVarint(&vertices, &rest)
                         : rest.Decode(&traversal) && draco::DecodeVarint(&vertices, &rest) &&
                               draco::DecodeVarint(&triangles, &rest);
  if (!whole) fail_damaged(packed);
  require_capacity(vertices, capacity::vertices, packed);
  require_capacity(triangles, capacity::triangles, packed);
  budget.spend(std::size_t{vertices} + triangles, 32, packed);
}

std::unique_ptr<draco::Mesh> decode_mesh(std::string_view stream, const JsonValue& packed) {
  draco::DecoderBuffer input;
  input.Init(stream.data(), stream.size());
  try {
    auto mesh = draco::Decoder().DecodeMeshFromBuffer(&input);
    if (mesh.ok()) return std::move(mesh).value();
  } catch (const std::bad_alloc&) {
    packed.fail("the compressed data needs more memory than there is", ErrorCode::too_large);
  } catch (const std::length_error&) {
    fail_damaged(packed);
  }
  fail_damaged(packed);
}

Component component_of(const draco::PointAttribute& attribute, const JsonValue& id) {
  switch (attribute.data_type()) {
    case draco::DT_INT8: return Component::int8;
    case draco::DT_UINT8: return Component::uint8;
    case draco::DT_INT16: return Component::int16;
    case draco::DT_UINT16: return Component::uint16;
    case draco::DT_INT32: return Component::int32;
    case draco::DT_UINT32: return Component::uint32;
    case draco::DT_FLOAT32: return Component::float32;
    default: id.fail("the attribute has a component type that glTF does not");
  }
}

/// Draco keeps each distinct value once; glTF has one for every vertex.
DracoPrimitive::Attribute per_vertex(const draco::Mesh& mesh, const JsonValue& id, Budget& budget) {
  const draco::PointAttribute* attribute =
      mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.count()));
  if (attribute == nullptr || attribute->buffer() == nullptr) {
    id.fail("the compressed data lacks this attribute");
  }
  Elements elements{.count = mesh.num_points(),
                    .width = static_cast<std::size_t>(attribute->num_components()),
                    .component = component_of(*attribute, id)};
  if (elements.width != (id.key() == "POSITION" ? 3 : 4)) id.fail("the attribute has the wrong type");
  elements.stride = elements.width * draco::DataTypeLength(attribute->data_type());
  if (!attribute->is_mapping_identity() && attribute->indices_map_size() < elements.count) fail_damaged(id);
  budget.spend(elements.count, elements.stride, id);
  std::vector<char> bytes(elements.count * elements.stride);
  for (std::uint32_t point = 0; point < elements.count; ++point) {
    const std::size_t from = attribute->GetBytePos(attribute->mapped_index(draco::PointIndex(point)));
    if (from + elements.stride > attribute->buffer()->data_size()) fail_damaged(id);
    std::memcpy(&bytes[point * elements.stride], attribute->buffer()->data() + from, elements.stride);
  }
  elements.data = bytes.data();
  return {std::move(bytes), elements};
}

DracoPrimitive decode(Buffers& buffers, const JsonValue& packed) {
  const std::string_view stream = buffers.view(packed.at("bufferView")).bytes;
  require_modest_header(stream, packed, buffers.budget());
  const std::unique_ptr<draco::Mesh> mesh = decode_mesh(stream, packed);
  DracoPrimitive decoded;
  decoded.corners.reserve(std::size_t{mesh->num_faces()} * 3);
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(face)) decoded.corners.push_back(corner.value());
  }
  for (const JsonValue id : packed.object_or_empty("attributes")) {
    if (places_vertices(id.key())) decoded.attributes[id.key()] = per_vertex(*mesh, id, buffers.budget());
  }
  return decoded;
}

#else

DracoPrimitive decode(Buffers& /*buffers*/, const JsonValue& packed) {
  fail(ErrorCode::unsupported,
       "{}: this riglint was built without Draco; lint the file before it is compressed", packed.key());
}

#endif

}  // namespace

std::optional<DracoPrimitive> decode_draco(Buffers& buffers, const JsonValue& primitive) {
  const std::optional<JsonValue> packed = extension(primitive, "KHR_draco_mesh_compression");
  if (!packed) return std::nullopt;
  const JsonValue positions =
      item_of(buffers.accessors(), primitive.at("attributes").at("POSITION"), "accessor");
  const bool has_plain_copy = positions.find("bufferView").has_value();
  if (!RIGLINT_DRACO && has_plain_copy) return std::nullopt;
  return decode(buffers, *packed);
}

}  // namespace riglint::gltf
