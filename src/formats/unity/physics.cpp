// Rigidbodies, character controllers and their solid colliders, as facts for `measure/`.
#include <algorithm>
#include <cmath>

#include "formats/unity/import.hpp"

namespace riglint::unity {
namespace {

constexpr double default_gravity = 9.81;

struct Gravity {
  double downwards = default_gravity;
};

/// A game that is seen from above often turns gravity off for the whole project.
double project_gravity(Project& project, std::string_view settings_file) {
  const Path path = project.folder() / "ProjectSettings" / settings_file;
  Gravity gravity;
  try {
    gravity = project.shared<Gravity>(path, [&] {
      if (!project.files().has(path)) return Gravity{};
      const std::string text = read_text(project.files(), path);
      const std::vector<ObjectText> objects = cut_objects(text);
      if (objects.empty()) return Gravity{};
      return Gravity{-objects.front().parse().fields()["m_Gravity"]["y"].number(-default_gravity)};
    });
  } catch (const InputError& error) {
    project.notice(fmt::format("\"{}\" cannot be read, so gravity is taken as {}: {}", project.name_of(path),
                               default_gravity, error.what()));
  }
  if (project.files().has(path)) project.note_use(path);
  return std::isfinite(gravity.downwards) ? gravity.downwards : default_gravity;
}

class PhysicsReader {
 public:
  explicit PhysicsReader(Project& project) : project_(project) {}

  PhysicsBody body(int id, const Fields& fields) {
    if (id == class_id::character_controller) return {PhysicsBody::Kind::character, default_gravity};
    if (fields.flag("m_IsKinematic") || fields.flag("m_BodyType")) return {PhysicsBody::Kind::kinematic};
    const bool is_2d = id == class_id::rigidbody_2d;
    // Freeze Position Y is not asked: walkers on a level floor often have it.
    if (!fields.flag("m_UseGravity", true)) return {PhysicsBody::Kind::dynamic};
    std::optional<double>& gravity = is_2d ? gravity_2d_ : gravity_3d_;
    if (!gravity) {
      gravity = project_gravity(project_, is_2d ? "Physics2DSettings.asset" : "DynamicsManager.asset");
    }
    return {PhysicsBody::Kind::dynamic, std::max(*gravity * fields.number("m_GravityScale", 1), 0.0)};
  }

 private:
  Project& project_;
  std::optional<double> gravity_2d_;
  std::optional<double> gravity_3d_;
};

Collider capsule_collider(const Vec3& centre, Vec3 half_size, int long_axis) {
  // One that is shorter than it is wide is round.
  half_size[long_axis] = largest(half_size);
  return {Collider::Shape::capsule, centre, half_size, long_axis};
}

std::optional<Collider> polygon_collider(const Fields& fields) {
  Collider hull{.shape = Collider::Shape::hull};
  for (const std::string& path : fields.items("m_Points.m_Paths")) {
    for (const std::string& point : fields.items(path)) hull.points.push_back(fields.vector(point));
  }
  if (hull.points.empty()) return std::nullopt;
  Vec3 low = hull.points.front();
  Vec3 high = low;
  for (const Vec3& point : hull.points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  for (Vec3& point : hull.points) point -= (low + high) / 2.0;
  hull.centre = fields.vector("m_Offset") + (low + high) / 2.0;
  hull.half_size = (high - low) / 2.0;
  return hull;
}

bool is_collider(int id) {
  using namespace class_id;
  constexpr std::array ids{
      box_collider_2d, circle_collider_2d, capsule_collider_2d,        polygon_collider_2d,
      box_collider,    sphere_collider,    class_id::capsule_collider, character_controller};
  return std::ranges::count(ids, id) > 0;
}

std::optional<Collider> collider_of(int id, const Fields& fields) {
  using Shape = Collider::Shape;
  if (!fields.flag("m_Enabled", true) || fields.flag("m_IsTrigger")) return std::nullopt;
  const Vec3 centre = fields.vector("m_Offset", fields.vector("m_Center"));
  const Vec3 half = glm::abs(fields.vector("m_Size")) / 2.0;
  const double radius = std::abs(fields.number("m_Radius", fields.number("m_EdgeRadius")));
  switch (id) {
    case class_id::box_collider_2d: return Collider{Shape::box, centre, half + Vec3{radius, radius, 0}};
    case class_id::circle_collider_2d: return Collider{Shape::ball, centre, {radius, radius, 0}};
    case class_id::capsule_collider_2d:
      return capsule_collider(centre, half, fields.flag("m_Direction") ? 0 : 1);
    case class_id::polygon_collider_2d: return polygon_collider(fields);
    case class_id::box_collider: return Collider{Shape::box, centre, half};
    case class_id::sphere_collider: return Collider{Shape::ball, centre, Vec3{radius}};
    default: {
      const auto axis = static_cast<int>(std::clamp(fields.number("m_Direction", 1), 0.0, 2.0));
      Vec3 half_size{radius};
      half_size[axis] = fields.number("m_Height") / 2;
      return capsule_collider(centre, half_size, axis);
    }
  }
}

}  // namespace

void read_physics(Import& import) {
  PhysicsReader reader(import.project);
  std::vector<bool> is_on = import.is_active;
  for (NodeId id = 0; id < import.rig.nodes.size(); ++id) {
    Node& node = import.rig.nodes[id];
    if (node.parent != no_id && !is_on[node.parent]) is_on[id] = false;
    if (!import.object(id).is_shown) continue;
    for (const Object& component : import.object(id).components) {
      const int kind = component.text->class_id;
      if (!is_body(kind) && !is_collider(kind)) continue;
      const Fields fields = import.hierarchy.fields(component);
      // A controller moves its object, whatever Rigidbody it has for triggers.
      if (is_body(kind) && (!node.body || kind == class_id::character_controller)) {
        node.body = reader.body(kind, fields);
      }
      if (!is_on[id] || !is_collider(kind)) continue;
      if (std::optional<Collider> collider = collider_of(kind, fields)) {
        node.colliders.push_back(std::move(*collider));
      }
    }
  }
}

}  // namespace riglint::unity
