// Renderers become parts. What no clip keys is settled here; the rest is switched by the clips' parameters.
#include <algorithm>
#include <cmath>

#include "formats/primitives.hpp"
#include "formats/unity/import.hpp"
#include "formats/unity/sprites.hpp"
#include "simulate/player.hpp"
#include "support/capacity.hpp"

namespace riglint::unity {
namespace {

std::optional<Mesh> built_in_mesh(const Reference& reference) {
  if (reference.guid != "0000000000000000e000000000000000") return std::nullopt;
  switch (reference.id) {
    case 10202: return scaled_mesh(unit_cube(), Vec3{0.5});
    case 10206: return cylinder_mesh(0.5, 0.5, 2);
    case 10207: return scaled_mesh(unit_sphere(), Vec3{0.5});
    case 10208: return capsule_mesh(0.5, 2);
    case 10209: {
      Mesh plane = unit_square();
      for (Vec3f& position : plane.positions) position = 5.0F * Vec3f{position.x, 0, -position.y};
      return plane;
    }
    case 10210: return scaled_mesh(unit_square(), Vec3{0.5});
    default: return std::nullopt;
  }
}

/// Lets two parameters set the width and height of a sprite that now has this size.
void add_size_morphs(Mesh& mesh, const Vec2& size) {
  mesh.sprite_source.reset();
  for (int axis = 0; axis < 2; ++axis) {
    Morph& morph = mesh.morphs.emplace_back(Morph{.response = {{0, -1}, {size[axis], 0}}});
    for (std::uint32_t i = 0; i < mesh.positions.size(); ++i) {
      morph.indices.push_back(i);
      morph.offsets.emplace_back(0.0F)[axis] = mesh.positions[i][axis];
    }
  }
}

class RendererReader {
 public:
  explicit RendererReader(Import& import) : import_(import), rig_(import.rig) {}

  void read() {
    // By node: the keyed switches at and above it. Nothing where it is never active.
    std::vector<std::optional<std::vector<ParameterId>>> switches(rig_.nodes.size());
    for (NodeId id = 0; id < rig_.nodes.size(); ++id) {
      const GameObject& object = import_.object(id);
      const ParameterId active =
          keyed_from(id, class_id::game_object, "m_IsActive", import_.is_active[id] ? 1 : 0);
      std::optional<std::vector<ParameterId>>& own = switches[id];
      own = object.parent == no_id ? std::vector<ParameterId>{} : switches[object.parent];
      if (active == no_id && !import_.is_active[id]) own.reset();
      if (!own) continue;
      if (active != no_id) own->push_back(active);
      if (!object.is_shown) continue;
      for (const Object& component : object.components) {
        add_renderer(component, {.node = id, .switched_by = *own});
      }
    }
    order_sprites();
  }

 private:
  struct SharedMesh {
    std::uint32_t mesh = no_id;
    std::vector<ModelMesh::Bone> bones;
    std::vector<std::string> morph_names;
  };

  /// The parameter, if a clip keys it, with its value at rest now set.
  ParameterId keyed_from(NodeId node, int kind, const std::string& attribute, double rest) {
    const ParameterId id = import_.keyed(node, kind, attribute);
    if (id != no_id) rig_.parameters[id].rest = rest;
    return id;
  }

  std::uint32_t add_mesh(Mesh mesh) {
    capacity::require(vertices_ += static_cast<double>(mesh.positions.size()), capacity::vertices,
                      "its meshes");
    rig_.meshes.push_back(std::move(mesh));
    return static_cast<std::uint32_t>(rig_.meshes.size() - 1);
  }

  void add_renderer(const Object& renderer, Part part) {
    const int kind = renderer.text->class_id;
    if (kind != class_id::sprite_renderer && kind != class_id::mesh_renderer &&
        kind != class_id::skinned_mesh_renderer) {
      return;
    }
    const Fields fields = import_.hierarchy.fields(renderer);
    const bool is_enabled = fields.flag("m_Enabled", true);
    const ParameterId enabled = keyed_from(part.node, kind, "m_Enabled", is_enabled ? 1 : 0);
    if (enabled == no_id && !is_enabled) return;
    if (enabled != no_id) part.switched_by.push_back(enabled);
    if (kind == class_id::sprite_renderer) {
      add_sprites(fields, std::move(part));
    } else if (kind == class_id::skinned_mesh_renderer) {
      add_model_part(fields, std::move(part), true);
    } else if (const Object* filter = import_.object(part.node).component(class_id::mesh_filter)) {
      add_model_part(import_.hierarchy.fields(*filter), std::move(part), false);
    }
  }

  void add_sprites(const Fields& fields, Part part) {
    const double alpha = fields.number("m_Color.a", 1);
    const ParameterId fade = keyed_from(part.node, class_id::sprite_renderer, "m_Color.a", alpha);
    if (fade != no_id) part.faded_by.push_back(fade);
    if (fade == no_id) part.opacity = alpha;
    part.tint = {fields.number("m_Color.r", 1), fields.number("m_Color.g", 1), fields.number("m_Color.b", 1)};
    std::vector<Reference>& shown = import_.sprites[part.node];
    const auto stored = std::ranges::find(shown, fields.reference("m_Sprite")) - shown.begin();
    if (stored == std::ssize(shown)) shown.push_back(fields.reference("m_Sprite"));
    part.shown_by = keyed_from(part.node, class_id::sprite_renderer, "m_Sprite", static_cast<double>(stored));
    if (part.shown_by != no_id) rig_.parameters[part.shown_by].is_weight = false;
    const std::size_t first = rig_.parts.size();
    for (std::size_t i = 0; i < shown.size(); ++i) {
      part.shown_at = static_cast<double>(i);
      if (const Sprite* sprite = sprite_at(shown[i], part.node)) {
        add_flips(fields, *sprite, part, Vec3{1.0}, 0);
      }
    }
    for (std::size_t i = first; i < rig_.parts.size(); ++i) {
      sorting_.emplace_back(fields.number("m_SortingLayer"), fields.number("m_SortingOrder"), i);
    }
  }

  const Sprite* sprite_at(const Reference& reference, NodeId node) {
    const auto [entry, is_new] = sprites_.try_emplace(reference);
    std::optional<Sprite>& sprite = entry->second;
    const std::string& name = rig_.nodes[node].name;
    if (is_new && reference) {
      sprite = read_sprite(import_.project, reference, fmt::format("the sprite of \"{}\"", name));
    }
    if (sprite && sprite->has_bones) import_.omissions["the bones of sprites"].insert(name);
    return sprite ? &*sprite : nullptr;
  }

  /// One part for each way in which the sprite can be flipped, from this axis on.
  void add_flips(const Fields& fields, const Sprite& sprite, const Part& part, const Vec3& mirror, int axis) {
    if (axis == 2) return add_sprite(fields, sprite, part, mirror);
    const std::string attribute = axis == 0 ? "m_FlipX" : "m_FlipY";
    for (const bool is_flipped : {false, true}) {
      const bool is_stored = is_flipped == fields.flag(attribute);
      const ParameterId keyed =
          keyed_from(part.node, class_id::sprite_renderer,
                     std::string(is_flipped ? "" : opposite_prefix) + attribute, is_stored ? 1 : 0);
      if (keyed == no_id && !is_stored) continue;
      Part flipped = part;
      if (keyed != no_id) flipped.switched_by.push_back(keyed);
      Vec3 signs = mirror;
      signs[axis] = is_flipped ? -1 : 1;
      add_flips(fields, sprite, flipped, signs, axis + 1);
    }
  }

  void add_sprite(const Fields& fields, const Sprite& sprite, Part part, const Vec3& mirror) {
    Vec2 size = sprite.size;
    if (fields.flag("m_DrawMode") && sprite.size.x > 0 && sprite.size.y > 0) {
      size = fields.vector("m_Size", Vec3{size, 0});
      const std::vector keyed{keyed_from(part.node, class_id::sprite_renderer, "m_Size.x", size.x),
                              keyed_from(part.node, class_id::sprite_renderer, "m_Size.y", size.y)};
      if (keyed != std::vector{no_id, no_id}) part.morph_parameters = keyed;
      for (int axis = 0; axis < 2; ++axis) {
        if (keyed[axis] != no_id && size[axis] <= 0) size[axis] = 1;
      }
    }
    const Vec3 scale = mirror * (size == sprite.size ? Vec3{1.0} : Vec3{size / sprite.size, 1});
    const bool is_resized = !part.morph_parameters.empty();
    const auto [entry, is_new] = sprite_meshes_.try_emplace({&sprite, scale.x, scale.y, is_resized});
    if (is_new) {
      Mesh mesh = scaled_mesh(sprite.mesh, scale);
      if (is_resized) add_size_morphs(mesh, glm::max(size, Vec2{1e-9}));
      entry->second = add_mesh(std::move(mesh));
    }
    part.mesh = entry->second;
    part.image = sprite.name;
    rig_.parts.push_back(std::move(part));
  }

  const SharedMesh& mesh_at(const Reference& reference, NodeId node) {
    const auto [entry, is_new] = meshes_.try_emplace(reference);
    SharedMesh& shared = entry->second;
    if (!is_new || !reference) return shared;
    const std::string what = fmt::format("the mesh of \"{}\"", rig_.nodes[node].name);
    if (std::optional<Mesh> mesh = built_in_mesh(reference)) {
      shared.mesh = add_mesh(std::move(*mesh));
    } else if (reference.guid.empty() || reference.guid.starts_with("0000000000000000")) {
      import_.project.notice(what + " is left out: it has no model in the project");
    } else if (const Model* model = import_.models.find(reference.guid, what)) {
      if (std::optional<ModelMesh> found = model->mesh(reference.id)) {
        shared = {add_mesh(std::move(found->mesh)), std::move(found->bones), std::move(found->morph_names)};
      } else {
        import_.project.notice(
            fmt::format("{} is left out: \"{}\" has no mesh with the fileID {}", what,
                        import_.project.name_of(*import_.project.find(reference.guid, what)), reference.id));
      }
    }
    return shared;
  }

  void add_model_part(const Fields& fields, Part part, bool is_skinned) {
    const SharedMesh& shared = mesh_at(fields.reference("m_Mesh"), part.node);
    if (shared.mesh == no_id) return;
    part.mesh = shared.mesh;
    part.morph_parameters.resize(shared.morph_names.size(), no_id);
    if (is_skinned) {
      add_blend_shapes(fields, shared, part);
      if (!add_joints(fields, shared, part)) {
        return import_.project.notice(fmt::format(
            "the mesh of \"{}\" is left out: not all of its bones are there", rig_.nodes[part.node].name));
      }
    }
    rig_.parts.push_back(std::move(part));
  }

  /// A shape with in-betweens is several morphs in a row, which share its name.
  void add_blend_shapes(const Fields& fields, const SharedMesh& shared, Part& part) {
    int shape = -1;
    for (std::size_t i = 0; i < shared.morph_names.size(); ++i) {
      if (i == 0 || shared.morph_names[i] != shared.morph_names[i - 1]) ++shape;
      const std::string attribute = "blendShape." + shared.morph_names[i];
      const double weight = fields.number(fmt::format("m_BlendShapeWeights.Array.data[{}]", shape)) / 100;
      ParameterId& id = part.morph_parameters[i];
      id = keyed_from(part.node, class_id::skinned_mesh_renderer, attribute, weight);
      if (id == no_id && weight != 0) {
        id = add_parameter(rig_, {rig_.nodes[part.node].name, attribute, weight});
      }
    }
  }

  /// Unity's order of bones is not documented, so names go first, and places only serve bones that were
  /// renamed.
  bool add_joints(const Fields& fields, const SharedMesh& shared, Part& part) {
    if (nodes_by_alias_.empty()) {
      for (NodeId id = 0; id < rig_.nodes.size(); ++id) {
        for (const Alias& alias : aliases_of(import_.object(id).transform)) {
          nodes_by_alias_.emplace(alias, id);
        }
      }
    }
    std::vector<NodeId> listed;
    std::map<std::string_view, NodeId> by_name;
    for (const std::string& item : fields.items("m_Bones")) {
      const auto found = nodes_by_alias_.find(fields.alias(item));
      listed.push_back(found == nodes_by_alias_.end() ? no_id : found->second);
      if (listed.back() != no_id) by_name.emplace(rig_.nodes[listed.back()].name, listed.back());
    }
    for (std::size_t i = 0; i < shared.bones.size(); ++i) {
      const ModelMesh::Bone& bone = shared.bones[i];
      NodeId node = listed.size() == shared.bones.size() ? listed[i] : no_id;
      if (const auto named = by_name.find(bone.name);
          named != by_name.end() && (node == no_id || rig_.nodes[node].name != bone.name)) {
        node = named->second;
      }
      if (node == no_id && bone.has_weights) return false;
      part.joints.push_back({node == no_id ? part.node : node, bone.bone_from_mesh});
    }
    return true;
  }

  /// A rig is 2D if all that it draws lies flat, facing along z.
  void order_sprites() {
    const Pose rest = Player(rig_, nullptr).pose(0);
    const auto is_flat = [&](const Part& part) {
      const Mat3& turn = rest.nodes[part.node].turn;
      return part.joints.empty() && std::abs(turn[2].z) > 0.99 &&
             std::ranges::all_of(rig_.meshes[part.mesh].positions, [](const Vec3f& p) { return p.z == 0; });
    };
    rig_.dimensions = std::ranges::all_of(rig_.parts, is_flat) ? 2 : 3;
    if (rig_.dimensions == 3) return;
    std::ranges::stable_sort(sorting_, {}, [&](const auto& entry) {
      const auto& [layer, order, part] = entry;
      return std::tuple(layer, order, -rest.nodes[rig_.parts[part].node].world.translation.z);
    });
    std::map<NodeId, std::uint32_t> layers;
    for (const auto& [layer, order, index] : sorting_) {
      Part& part = rig_.parts[index];
      part.layer = layers.emplace(part.node, static_cast<std::uint32_t>(layers.size())).first->second;
    }
  }

  Import& import_;
  Rig& rig_;
  std::map<Reference, std::optional<Sprite>> sprites_;
  std::map<std::tuple<const Sprite*, double, double, bool>, std::uint32_t> sprite_meshes_;
  std::map<Reference, SharedMesh> meshes_;
  std::map<Alias, NodeId> nodes_by_alias_;
  std::vector<std::tuple<double, double, std::size_t>>
      sorting_;  // a sorting layer, an order in it, and a part
  double vertices_ = 0;
};

}  // namespace

void read_renderers(Import& import) { RendererReader(import).read(); }

}  // namespace riglint::unity
