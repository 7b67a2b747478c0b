// What each node draws: sprites, polygons, primitive meshes and the meshes of models. Visibility and alpha
// come down the tree, as constants where no clip keys them, and else as parameters.
#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <utility>

#include "formats/godot/scene.hpp"
#include "formats/godot/sprites.hpp"
#include "formats/godot/values.hpp"
#include "formats/primitives.hpp"
#include "simulate/player.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::godot {
namespace {

struct Showing {
  bool is_hidden = false;  // in every clip
  double opacity = 1;
  std::vector<ParameterId> switched_by;
  std::vector<ParameterId> faded_by;
  Vec3f tint{1.0F};
  int z_index = 0;
};

Mesh transformed(Mesh mesh, const Mat3& linear, const Vec3& shift = Vec3{0.0}) {
  for (Vec3f& position : mesh.positions) position = linear * Vec3{position} + shift;
  return mesh;
}

Mat3 scaling(const Vec3& factors) { return scale_columns(Mat3{1.0}, factors); }

std::optional<Mesh> primitive_mesh(const FileSection& resource) {
  const std::string type = resource.type();
  const auto number = [&](std::string_view key, double fallback) {
    return resource.find(key).number(fallback);
  };
  const double radius = number("radius", 0.5);
  if (type == "BoxMesh") {
    return transformed(unit_cube(), scaling(vec3_of(resource.find("size"), Vec3{1.0}) / 2.0));
  }
  if (type == "SphereMesh") {
    return transformed(unit_sphere(), scaling({radius, number("height", 1) / 2, radius}));
  }
  if (type == "CapsuleMesh") return capsule_mesh(radius, number("height", 2));
  if (type == "CylinderMesh") {
    return cylinder_mesh(number("top_radius", 0.5), number("bottom_radius", 0.5), number("height", 2));
  }
  if (type != "QuadMesh" && type != "PlaneMesh") return std::nullopt;
  const bool is_quad = type == "QuadMesh";
  const Vec2 size = vec2_of(resource.find("size"), Vec2{is_quad ? 1.0 : 2.0});
  const double facing = number("orientation", is_quad ? 2 : 1);
  const Mat3 turn = rotation_from_euler({facing == 1 ? -90 : 0, facing == 0 ? 90 : 0, 0});
  return transformed(unit_square(), turn * scaling({size / 2.0, 1}),
                     vec3_of(resource.find("center_offset"), Vec3{0.0}));
}

class PartMaker {
 public:
  explicit PartMaker(LoadedScene& scene)
      : scene_(scene), rig_(scene.rig), tree_(scene.tree.nodes), sprites_(scene), showing_(tree_.size()) {}

  void add_all() {
    for (TreeId id = 0; id < tree_.size(); ++id) {
      if (tree_[id].space == scene_.drawn_space()) find_showing(id);
    }
    std::uint32_t layer = 0;
    for (const TreeId id : painting_order()) {
      if (tree_[id].space != scene_.drawn_space() || showing_[id].is_hidden) continue;
      const std::size_t first = rig_.parts.size();
      add_drawing(id);
      if (rig_.dimensions == 3 || first == rig_.parts.size()) continue;
      for (Part& part : std::span(rig_.parts).subspan(first)) part.layer = layer;
      ++layer;
    }
    if (rig_.dimensions == 2) return;
    for (const ModelInstance& instance : scene_.tree.models) add_model(instance);
  }

 private:
  /// A parameter with the clips' keys for a flag, or for a colour's alpha. `no_id` where there are none.
  ParameterId keyed_parameter(TreeId id, const std::string& property, double saved) {
    ParameterId parameter = no_id;
    for (const NodeTrack& keyed : scene_.tracks_on[id]) {
      const WrittenTrack& track = *keyed.track;
      const bool is_whole = track.component.empty() && track.width == (property == "visible" ? 1 : 4);
      if (track.property != property || !(is_whole || (track.component == "a" && track.width == 1))) continue;
      if (parameter == no_id) {
        parameter = add_parameter(
            rig_, {.owner = tree_[id].name, .name = property, .rest = saved, .is_weight = false});
      }
      std::vector<double> values;
      for (std::size_t i = track.width; i <= track.numbers.size(); i += track.width) {
        values.push_back(track.numbers[i - 1]);
      }
      Curve curve = curve_of(*scene_.clips[keyed.clip].animation, track, values, 1, {&saved, 1});
      rig_.clips[keyed.clip].tracks.push_back(
          {Property::parameter, parameter, 0, std::move(curve), track.line()});
    }
    return parameter;
  }

  /// Multiplies a `Showing` or a `Part` by one of a node's colours.
  template <typename Shown>
  void fade(TreeId id, const std::string& property, Shown& shown) {
    std::vector<double> saved = tree_[id].find(property).numbers();
    saved.resize(4, 1);
    shown.tint *= Vec3f{saved[0], saved[1], saved[2]};
    const ParameterId parameter = keyed_parameter(id, property, saved[3]);
    if (parameter == no_id) {
      shown.opacity *= saved[3];
    } else {
      shown.faded_by.push_back(parameter);
    }
  }

  void find_showing(TreeId id) {
    const TreeNode& node = tree_[id];
    Showing& showing = showing_[id];
    if (node.parent != no_id) showing = showing_[node.parent];
    const bool is_visible = node.find("visible").flag(true);
    const ParameterId parameter = keyed_parameter(id, "visible", is_visible ? 1 : 0);
    if (parameter != no_id) {
      showing.switched_by.push_back(parameter);
    } else if (!is_visible) {
      showing.is_hidden = true;
    }
    fade(id, "modulate", showing);
    const int z_below = node.find("z_as_relative").flag(true) ? showing.z_index : 0;
    showing.z_index = whole_number(z_below + node.find("z_index").number());
  }

  /// By z index, and then down the tree, with a child after its parent unless it is to be shown behind.
  [[nodiscard]] std::vector<TreeId> painting_order() const {
    std::vector<std::size_t> sizes(tree_.size(), 1);
    std::vector<std::size_t> sizes_behind(tree_.size());
    const auto is_behind = [&](std::size_t id) { return tree_[id].find("show_behind_parent").flag(); };
    for (std::size_t id = tree_.size(); id-- > 1;) {
      sizes[tree_[id].parent] += sizes[id];
      if (is_behind(id)) sizes_behind[tree_[id].parent] += sizes[id];
    }
    std::vector<TreeId> order(tree_.size());
    std::vector<std::array<std::size_t, 2>> next(
        tree_.size());  // the free places in front of a node, and behind
    for (TreeId id = 0; id < tree_.size(); ++id) {
      std::size_t first = 0;
      if (id > 0) {
        std::size_t& free = next[tree_[id].parent][is_behind(id) ? 1 : 0];
        first = std::exchange(free, free + sizes[id]);
      }
      order[first + sizes_behind[id]] = id;
      next[id] = {first + sizes_behind[id] + 1, first};
    }
    std::ranges::stable_sort(order, {}, [&](TreeId id) { return showing_[id].z_index; });
    return order;
  }

  Part part_for(TreeId id) {
    const Showing& showing = showing_[id];
    Part part{.name = tree_[id].name,
              .node = scene_.offset_nodes[id] != no_id ? scene_.offset_nodes[id] : scene_.rig_nodes[id],
              .switched_by = showing.switched_by,
              .faded_by = showing.faded_by,
              .opacity = showing.opacity,
              .tint = showing.tint};
    fade(id, "self_modulate", part);
    return part;
  }

  void add_drawing(TreeId id) {
    const std::string& type = tree_[id].type;
    if (type.starts_with("Sprite") || type.starts_with("AnimatedSprite")) {
      Part part = part_for(id);
      const double facing = tree_[id].find("axis").number(2);
      part.node_from_mesh.linear = rotation_from_euler({facing == 1 ? -90 : 0, facing == 0 ? 90 : 0, 0});
      sprites_.add(id, std::move(part));
    } else if (type == "Polygon2D") {
      add_polygon(id);
    } else if (type == "MeshInstance3D") {
      add_mesh(id);
    } else if (type.starts_with("CSG") || type.starts_with("MeshInstance") || type == "Line2D") {
      scene_.loader.leave_out("the shapes of " + type + " nodes", tree_[id].name);
    }
  }

  std::uint32_t keep(Mesh mesh) {
    capacity::require(vertices_ += static_cast<double>(mesh.positions.size()), capacity::vertices,
                      "the scene");
    rig_.meshes.push_back(std::move(mesh));
    return static_cast<std::uint32_t>(rig_.meshes.size() - 1);
  }

  void add_mesh(TreeId id) {
    const FileSection resource = scene_.loader.resource(tree_[id].find("mesh"));
    if (!resource) return;
    const auto [known, is_new] = primitives_.try_emplace(resource.section, no_id);
    if (std::optional<Mesh> mesh = is_new ? primitive_mesh(resource) : std::nullopt) {
      known->second = keep(std::move(*mesh));
    }
    if (known->second == no_id) {
      return scene_.loader.leave_out(resource.type() + " resources", tree_[id].name);
    }
    rig_.parts.emplace_back(part_for(id)).mesh = known->second;
  }

  void add_polygon(TreeId id) {
    const TreeNode& node = tree_[id];
    const Vec3 offset =
        scene_.offset_nodes[id] == no_id ? vec3_of(node.find("offset"), Vec3{0.0}) : Vec3{0.0};
    Mesh mesh{.is_sprite = static_cast<bool>(node.find("texture"))};
    for (const Vec3& point : points_of(node.find("polygon"), 2)) mesh.positions.emplace_back(point + offset);
    const std::size_t count = mesh.positions.size();
    const std::vector<Value> faces = node.find("polygons").items();
    for (const Value& face : faces) {
      std::vector<std::uint32_t> corners;
      for (const double index : face.numbers()) corners.push_back(whole_number(index));
      if (corners.size() > 2 && std::ranges::max(corners) < count) {
        triangulate(mesh.positions, corners, mesh.triangles);
      }
    }
    const auto inner =
        static_cast<std::size_t>(std::max(whole_number(node.find("internal_vertex_count").number()), 0));
    if (faces.empty() && count > inner + 2) {
      std::vector<std::uint32_t> outline(count - inner);
      std::iota(outline.begin(), outline.end(), 0);
      triangulate(mesh.positions, outline, mesh.triangles);
    }
    if (mesh.triangles.empty()) return;
    Part part = part_for(id);
    fade(id, "color", part);
    bind_polygon(id, mesh, part);
    if (mesh.is_sprite) sprites_.stretch_texture(id, mesh);
    part.mesh = keep(std::move(mesh));
    rig_.parts.push_back(std::move(part));
  }

  /// In its skeleton's space.
  [[nodiscard]] Affine bone_rest(TreeId bone) const {
    Affine rest;
    for (; bone != no_id && tree_[bone].type == "Bone2D"; bone = tree_[bone].parent) {
      rest = affine_of(tree_[bone].find("rest").numbers()) * rest;
    }
    return rest;
  }

  void bind_polygon(TreeId id, Mesh& mesh, Part& part) {
    const TreeId skeleton = scene_.tree.find(id, tree_[id].find("skeleton").string());
    if (skeleton == no_id || tree_[skeleton].type != "Skeleton2D" || tree_[skeleton].space != Space::flat) {
      return;
    }
    if (saved_pose_.nodes.empty()) saved_pose_ = Player(rig_, nullptr).pose(0);
    const Affine& world_from_skeleton = saved_pose_.nodes[scene_.rig_nodes[skeleton]].world;
    std::vector<std::vector<Influence>> by_vertex(mesh.positions.size());
    const std::vector<Value> bones = tree_[id].find("bones").items();
    for (std::size_t i = 0; i + 1 < bones.size(); i += 2) {
      const TreeId bone = scene_.tree.find(skeleton, bones[i].string());
      const std::vector<double> weights = bones[i + 1].numbers();
      if (bone == no_id || tree_[bone].space != Space::flat || weights.size() != by_vertex.size()) continue;
      const std::optional<Affine> bone_from_world = inverse(world_from_skeleton * bone_rest(bone));
      if (!bone_from_world) continue;
      for (std::size_t v = 0; v < weights.size(); ++v) {
        if (!(weights[v] > 0)) continue;
        by_vertex[v].push_back(
            {static_cast<std::uint32_t>(part.joints.size()), static_cast<float>(weights[v])});
      }
      part.joints.push_back({scene_.rig_nodes[bone], *bone_from_world * saved_pose_.nodes[part.node].world});
    }
    if (part.joints.empty()) return;
    mesh.influence_starts.push_back(0);
    for (std::vector<Influence>& pulls : by_vertex) {
      std::ranges::stable_sort(pulls, std::ranges::greater{}, &Influence::weight);
      pulls.resize(std::min<std::size_t>(pulls.size(), 4));
      float sum = 0;
      for (const Influence& pull : pulls) sum += pull.weight;
      for (const Influence& pull : pulls) mesh.influences.push_back({pull.joint, pull.weight / sum});
      mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
    }
  }

  /// The instances of a model share its meshes, and its morphs' weights, which no scene's track reaches.
  void add_model(const ModelInstance& instance) {
    const Rig& model = *instance.model;
    const auto first_parameter = static_cast<ParameterId>(rig_.parameters.size());
    const auto [known, is_new] =
        models_.try_emplace(&model, static_cast<std::uint32_t>(rig_.meshes.size()), first_parameter);
    if (is_new) {
      for (const Mesh& mesh : model.meshes) keep(mesh);
      rig_.parameters.insert(rig_.parameters.end(), model.parameters.begin(), model.parameters.end());
      add_document(rig_, model.documents.front());
      add_missing(rig_.unsimulated, model.unsimulated);
    }
    const ParameterId parameters_before = known->second.second;
    for (Part part : model.parts) {
      const TreeId id = instance.nodes[part.node];
      if (tree_[id].space != Space::solid || showing_[id].is_hidden) continue;
      part.mesh += known->second.first;
      part.node = scene_.rig_nodes[id];
      for (Joint& joint : part.joints) joint.node = scene_.rig_nodes[instance.nodes[joint.node]];
      for (ParameterId& weight : part.morph_parameters) weight += weight == no_id ? 0 : parameters_before;
      for_each_showing_parameter(part, [&](ParameterId& each) { each += parameters_before; });
      std::ranges::copy(showing_[id].switched_by, std::back_inserter(part.switched_by));
      rig_.parts.push_back(std::move(part));
    }
  }

  LoadedScene& scene_;
  Rig& rig_;
  const std::vector<TreeNode>& tree_;
  Sprites sprites_;
  std::vector<Showing> showing_;
  std::map<const Section*, std::uint32_t> primitives_;
  std::map<const Rig*, std::pair<std::uint32_t, ParameterId>>
      models_;  // the first mesh and parameter of each
  Pose saved_pose_;
  double vertices_ = 0;
};

}  // namespace

void add_parts(LoadedScene& scene) { PartMaker(scene).add_all(); }

}  // namespace riglint::godot
