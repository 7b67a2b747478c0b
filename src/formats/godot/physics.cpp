// The bodies that the physics moves, and the shapes that are their own children. Areas and static bodies
// stand on nothing, so their shapes are left out.
#include <algorithm>

#include "formats/godot/scene.hpp"
#include "formats/godot/values.hpp"

namespace riglint::godot {
namespace {

std::optional<PhysicsBody> body_of(const TreeNode& node, const Project& project) {
  const double gravity = std::abs(node.space == Space::flat ? project.gravity_2d_px : project.gravity_3d_m);
  if (node.type.starts_with("CharacterBody") || node.type.starts_with("KinematicBody")) {
    const bool floats = node.find("motion_mode").number() == 1;
    return PhysicsBody{PhysicsBody::Kind::character, floats ? 0 : gravity};
  }
  if (!node.type.starts_with("RigidBody")) return std::nullopt;
  return PhysicsBody{PhysicsBody::Kind::dynamic,
                     gravity * std::max(node.find("gravity_scale").number(1), 0.0)};
}

std::optional<Collider> hull_of(std::vector<Vec3> points) {
  if (points.empty()) return std::nullopt;
  Vec3 low = points[0];
  Vec3 high = points[0];
  for (const Vec3& point : points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  const Vec3 centre = (low + high) / 2.0;
  for (Vec3& point : points) point -= centre;
  return Collider{.shape = Collider::Shape::hull,
                  .centre = centre,
                  .half_size = high - centre,
                  .points = std::move(points)};
}

std::optional<Collider> collider_of(const FileSection& shape) {
  using Shape = Collider::Shape;
  const std::string type = shape.type();
  const bool is_flat = type.ends_with("2D");
  const double radius = shape.find("radius").number(is_flat ? 10 : 0.5);
  const auto round = [&](Shape kind, double height) {
    return Collider{.shape = kind, .half_size = {radius, height / 2, is_flat ? 0 : radius}};
  };
  if (type == "RectangleShape2D") {
    const Vec2 extents = vec2_of(shape.find("extents"), vec2_of(shape.find("size"), Vec2{20.0}) / 2.0);
    return Collider{.half_size = {extents, 0}};
  }
  if (type == "BoxShape3D") return Collider{.half_size = vec3_of(shape.find("size"), Vec3{1.0}) / 2.0};
  if (type == "CircleShape2D" || type == "SphereShape3D") return round(Shape::ball, 2 * radius);
  if (type == "CylinderShape3D") return round(Shape::cylinder, shape.find("height").number(2));
  if (type == "CapsuleShape2D" && shape.file->is_godot3) {
    return round(Shape::capsule, shape.find("height").number(20) + 2 * radius);
  }
  if (type == "CapsuleShape2D" || type == "CapsuleShape3D") {
    return round(Shape::capsule, std::max(shape.find("height").number(is_flat ? 30 : 2), 2 * radius));
  }
  if (type == "SeparationRayShape2D" || type == "RayShape2D") {
    return hull_of({Vec3{0.0}, {0, shape.find("length").number(20), 0}});
  }
  if (type == "SeparationRayShape3D") return hull_of({Vec3{0.0}, {0, 0, shape.find("length").number(1)}});
  if (type == "SegmentShape2D") {
    return hull_of({vec3_of(shape.find("a"), Vec3{0.0}), vec3_of(shape.find("b"), {0, 10, 0})});
  }
  return hull_of(points_of(shape.find("points"), is_flat ? 2 : 3));
}

std::optional<Collider> collider_of(Loader& loader, const TreeNode& node) {
  if (node.type.starts_with("CollisionShape")) return collider_of(loader.resource(node.find("shape")));
  if (!node.type.starts_with("CollisionPolygon")) return std::nullopt;
  std::vector<Vec3> points = points_of(node.find("polygon"), 2);
  if (node.space == Space::solid) {
    const Vec3 half_depth{0, 0, node.find("depth").number(1) / 2};
    for (std::size_t i = points.size(); i-- > 0;) {
      points.push_back(points[i] + half_depth);
      points[i] -= half_depth;
    }
  }
  return hull_of(std::move(points));
}

}  // namespace

void add_physics(LoadedScene& scene) {
  const Project& project = project_of(scene.loader.source.files, scene.loader.source.path);
  for (TreeId id = 0; id < scene.tree.nodes.size(); ++id) {
    const TreeNode& written = scene.tree.nodes[id];
    if (written.space != scene.drawn_space()) continue;
    Node& node = scene.rig.nodes[scene.rig_nodes[id]];
    node.body = body_of(written, project);
    if (node.parent == no_id || !node.listed_under.empty() || !scene.rig.nodes[node.parent].body ||
        written.find("disabled").flag()) {
      continue;
    }
    std::optional<Collider> collider = collider_of(scene.loader, written);
    if (collider && is_finite(collider->centre + collider->half_size)) {
      node.colliders.push_back(std::move(*collider));
    }
  }
}

}  // namespace riglint::godot
