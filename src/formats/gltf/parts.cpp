#include "formats/gltf/parts.hpp"

#include <algorithm>
#include <numeric>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/meshes.hpp"

namespace riglint::gltf {
namespace {

/// What is kept of a mesh once it is decoded, for the other nodes that show it.
struct KnownMesh {
  std::uint32_t id = no_id;  // none where it draws nothing
  std::size_t morph_count = 0;
};

KnownMesh add_mesh(Buffers& buffers, const JsonValue& json, Extent extent, Rig& rig) {
  Mesh mesh = read_mesh(buffers, json, extent);
  rig.has_unread_vertices |= extent == Extent::surfaces && has_lines_or_points(json);
  KnownMesh known{.morph_count = mesh.morphs.size()};
  if (!mesh.draws()) return known;
  known.id = static_cast<std::uint32_t>(rig.meshes.size());
  rig.meshes.push_back(std::move(mesh));
  return known;
}

void read_joints(Buffers& buffers, const JsonValue& skin, std::span<const NodeLink> links, Part& part) {
  const JsonValue nodes = skin.at("joints");
  if (nodes.size() == 0) nodes.fail("the skin has no joints");
  buffers.budget().spend(nodes.size(), sizeof(Joint), skin);
  std::vector<double> matrices;
  if (const std::optional<JsonValue> reference = skin.find("inverseBindMatrices")) {
    const Accessor accessor = open_accessor(buffers, *reference, "MAT4");
    matrices = read_numbers<double>(accessor, buffers.budget(), Range{0, nodes.size()});
  }
  part.joints.resize(nodes.size());
  for (std::uint32_t i = 0; i < part.joints.size(); ++i) {
    part.joints[i].node = links[nodes[i].index(links.size(), "node")].id;
    if (matrices.empty()) continue;
    const double* matrix = &matrices[std::size_t{16} * i];
    part.joints[i].node_from_mesh = affine_from_matrix(matrix);
    if (const std::optional<BindRow> row = odd_bind_row(i, matrix)) part.odd_bind_rows.push_back(*row);
  }
}

void set_rest_weights(const JsonValue& node, const JsonValue& mesh, const NodeLink& link, Rig& rig) {
  const JsonValue weights = (node.find("weights") ? node : mesh).array_or_empty("weights");
  for (std::size_t i = 0; i < std::min(weights.size(), link.weight_count); ++i) {
    rig.parameters[link.first_weight + i].rest = weights[i].number();
  }
  // Exporters agree on this place for the names, but anything may stand in `extras`.
  const std::optional<JsonValue> extras = mesh.find("extras");
  const std::optional<JsonValue> names =
      extras && extras->is_object() ? extras->find("targetNames") : std::nullopt;
  for (std::size_t i = 0; i < link.weight_count; ++i) {
    const bool is_named = names && names->is_array() && i < names->size() && (*names)[i].is_string();
    rig.parameters[link.first_weight + i].label =
        is_named ? std::string((*names)[i].string()) : fmt::format("{}#{}", rig.nodes[link.id].name, i);
  }
}

}  // namespace

void read_parts(Buffers& buffers, Extent extent, std::span<NodeLink> links, Rig& rig) {
  const JsonValue nodes = buffers.root().array_or_empty("nodes");
  const JsonValue meshes = buffers.root().array_or_empty("meshes");
  const JsonValue skins = buffers.root().array_or_empty("skins");
  std::vector<std::optional<KnownMesh>> known_meshes(meshes.size());
  for (std::size_t index = 0; index < links.size(); ++index) {
    NodeLink& link = links[index];
    const JsonValue node = nodes[index];
    const std::optional<JsonValue> reference = node.find("mesh");
    rig.has_unread_vertices |= reference && !link.in_scene;
    if (!link.in_scene || !reference) continue;
    const std::size_t mesh = reference->index(meshes.size(), "mesh");
    std::optional<KnownMesh>& known = known_meshes[mesh];
    if (!known) known = add_mesh(buffers, meshes[mesh], extent, rig);
    add_weights(rig, link, known->morph_count, buffers.budget(), node);
    set_rest_weights(node, meshes[mesh], link, rig);
    if (known->id == no_id) continue;

    Part& part = rig.parts.emplace_back(Part{.mesh = known->id, .node = link.id});
    part.morph_parameters.resize(link.weight_count);
    std::iota(part.morph_parameters.begin(), part.morph_parameters.end(), link.first_weight);
    // Joints alone place a skinned vertex: its node's own transform plays no part.
    const std::optional<JsonValue> skin = node.find("skin");
    if (skin && !rig.meshes[known->id].influences.empty()) {
      read_joints(buffers, item_of(skins, *skin, "skin"), links, part);
    }
  }
}

}  // namespace riglint::gltf
