#include <algorithm>

#include "formats/fbx/deformers.hpp"

namespace riglint::fbx {
namespace {

std::vector<Triangle> read_triangles(const Record& record, std::span<const Vec3f> points) {
  const std::vector<std::int64_t> indices = record.integers();
  std::vector<Triangle> triangles;
  std::vector<std::uint32_t> corners;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    // A polygon's last corner is stored with its bits flipped.
    const std::int64_t index = indices[i] < 0 ? ~indices[i] : indices[i];
    if (static_cast<std::size_t>(index) >= points.size()) {
      fail(ErrorCode::malformed, "{}: vertex index {} is out of range: the count is {}", record.place(),
           index, points.size());
    }
    corners.push_back(static_cast<std::uint32_t>(index));
    if (indices[i] >= 0 && i + 1 < indices.size()) continue;
    capacity::require(static_cast<double>(triangles.size() + corners.size()), capacity::triangles, "a mesh");
    triangulate(points, corners, triangles);
    corners.clear();
  }
  return triangles;
}

/// Moves a node's mesh, and not its children.
Affine geometric_transform(const Object& model) {
  const Properties& properties = model.properties;
  return {scale_columns(rotation_from_euler(properties.vector("GeometricRotation", 0)),
                        properties.vector("GeometricScaling", 1)),
          properties.vector("GeometricTranslation", 0)};
}

/// Less those that are pieces of another deformer: Mixamo links a skin's clusters to the geometry as well.
std::vector<const Object*> deformers_of(Import& import, const Object& holder) {
  std::vector<const Object*> deformers = holder.sources("Deformer");
  std::erase_if(deformers, [&](const Object* piece) {
    if (piece->subtype != "Cluster" && piece->subtype != "BlendShapeChannel") return false;
    import.count_steps(piece->outputs.size());
    return std::ranges::any_of(piece->outputs,
                               [](const Link& link) { return link.destination->type == "Deformer"; });
  });
  return deformers;
}

/// Adds the mesh to the rig, and returns a part that lacks only the geometric transform.
Part read_geometry(Import& import, const Object& geometry, NodeId node) {
  const Object& model = *import.models[node];
  Part part{.mesh = static_cast<std::uint32_t>(import.rig.meshes.size()), .node = node};
  Mesh mesh{.is_one_sided = true};
  mesh.positions = read_points((*geometry.record)["Vertices"]);
  capacity::require(static_cast<double>(mesh.positions.size()), capacity::vertices, model.name);
  mesh.triangles = read_triangles((*geometry.record)["PolygonVertexIndex"], mesh.positions);
  read_inline_shapes(import, geometry, mesh, part);

  std::vector<const Object*> deformers = deformers_of(import, geometry);
  if (deformers.empty()) deformers = deformers_of(import, model);
  for (const Object* deformer : deformers) {
    if (deformer->subtype == "BlendShape") {
      read_blend_shape(import, *deformer, mesh, part);
    } else if (deformer->subtype != "Skin") {
      import.leave_out(deformer->subtype == "VertexCacheDeformer" ? "geometry caches" : "unknown deformers",
                       model.name);
    } else if (part.joints.empty()) {
      import.count_steps(deformer->inputs.size());
      read_skin(import, *deformer, mesh, part);
    } else {
      import.leave_out("skins after a mesh's first", model.name);
    }
  }
  import.rig.meshes.push_back(std::move(mesh));
  return part;
}

/// The objects that hold a model's polygons. Version 6100 mostly keeps them in the model itself.
std::vector<const Object*> geometries_of(Import& import, const Object& model) {
  std::vector<const Object*> found;
  const auto visit = [&](const Object& object) {
    import.count_steps(object.record->children.size());
    const std::string_view kind = object.subtype;
    if ((*object.record)["PolygonVertexIndex"].exists()) {
      found.push_back(&object);
    } else if (kind == "Nurb" || kind == "Nurbs" || kind.ends_with("NurbsSurface") || kind == "Patch") {
      import.leave_out("NURBS and patch surfaces", model.name);
    }
  };
  visit(model);
  for (const Object* geometry : model.sources("Geometry")) visit(*geometry);
  return found;
}

}  // namespace

void read_meshes(Import& import) {
  std::unordered_map<const Object*, Part> by_geometry;
  for (NodeId node = 0; node < import.models.size(); ++node) {
    const Object& model = *import.models[node];
    for (const Object* geometry : geometries_of(import, model)) {
      if (!by_geometry.contains(geometry)) by_geometry[geometry] = read_geometry(import, *geometry, node);
      Part part = by_geometry[geometry];
      if (import.rig.meshes[part.mesh].triangles.empty()) continue;
      import.count_steps(part.joints.size() + part.morph_parameters.size());
      part.node = node;
      part.node_from_mesh = geometric_transform(model);
      for (Joint& joint : part.joints) joint.node_from_mesh = joint.node_from_mesh * part.node_from_mesh;
      import.rig.parts.push_back(std::move(part));
    }
  }
}

}  // namespace riglint::fbx
