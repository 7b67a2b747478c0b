#include <algorithm>

#include "formats/fbx/import.hpp"
#include "rig/finish.hpp"

namespace riglint::fbx {
namespace {

Inherit inherit_of(const Properties& properties) {
  switch (properties.integer("InheritType", 1)) {
    case 0: return Inherit::own_axes;     // RrSs
    case 2: return Inherit::skip_parent;  // Rrs
    default: return Inherit::full;        // RSrs
  }
}

EulerOrder order_of(const Object& model) {
  // `EulerOrder` counts as FBX does. The seventh, spheric XYZ, is keyed as XYZ.
  const std::int64_t order = uses_rotation_space(model) ? model.properties.integer("RotationOrder", 0) : 0;
  return order >= 0 && order < 6 ? static_cast<EulerOrder>(order) : EulerOrder::xyz;
}

std::optional<Pivots> pivots_of(const Object& model) {
  bool any = false;
  const auto read = [&](std::string_view name) {
    const Vec3 value = model.properties.vector(name, 0);
    any = any || value != Vec3{0.0};
    return value;
  };
  Pivots pivots{read("RotationOffset"), read("RotationPivot"), read("ScalingOffset"), read("ScalingPivot")};
  if (uses_rotation_space(model)) {
    pivots.pre_rotation_deg = read("PreRotation");
    pivots.post_rotation_deg = read("PostRotation");
  }
  return any ? std::optional(pivots) : std::nullopt;
}

void add_node(Import& import, const Object& model, std::uint32_t file_index, NodeId parent) {
  Node node{.name = model.name, .parent = parent, .place = {.index = file_index}};
  node.rest.translation = model.properties.vector("Lcl Translation", 0);
  node.rest.euler_deg = model.properties.vector("Lcl Rotation", 0);
  node.rest.scale = model.properties.vector("Lcl Scaling", 1);
  node.rest.inherit = inherit_of(model.properties);
  node.euler_order = order_of(model);
  if (const std::optional<Pivots> pivots = pivots_of(model)) {
    node.pivots = static_cast<std::uint32_t>(import.rig.pivots.size());
    import.rig.pivots.push_back(*pivots);
  }
  import.nodes[&model] = static_cast<NodeId>(import.rig.nodes.size());
  import.models.push_back(&model);
  import.rig.nodes.push_back(std::move(node));
}

}  // namespace

bool uses_rotation_space(const Object& model) {
  return model.properties.integer("RotationActive", 1) != 0 &&
         model.properties.integer("RotationSpaceForLimitOnly", 0) == 0;
}

void read_nodes(Import& import) {
  std::vector<const Object*> models;
  std::unordered_map<const Object*, std::uint32_t> file_indices;
  for (const Object& object : import.scene.objects()) {
    if (object.type != "Model") continue;
    file_indices[&object] = static_cast<std::uint32_t>(models.size());
    models.push_back(&object);
  }
  capacity::require(static_cast<double>(models.size()), capacity::nodes, "the scene");

  std::vector<std::uint32_t> parents;
  parents.reserve(models.size());
  for (const Object* model : models) {
    const Object* parent = parent_of(*model);
    parents.push_back(parent == nullptr ? no_id : file_indices.at(parent));
  }
  for (const std::uint32_t i : parents_first(parents, [&](std::uint32_t at) { return models[at]->name; })) {
    add_node(import, *models[i], i, parents[i] == no_id ? no_id : import.nodes.at(models[parents[i]]));
  }
}

}  // namespace riglint::fbx
