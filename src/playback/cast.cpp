#include "playback/cast.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "measure/colliders.hpp"
#include "measure/floor.hpp"

namespace riglint {
namespace {

constexpr std::size_t most_joints = 600;
constexpr std::size_t most_colliders = 16;
constexpr int sides_of_a_circle = 40;

/// The figures of which the clip moves, shows or hides a part. `is_moved` is by node.
std::set<const Figure*> figures_in_clip(const RigFacts& facts, const std::vector<bool>& is_moved,
                                        const std::set<ParameterId>& keyed) {
  std::set<const Figure*> touched;
  for (const Figure& figure : facts.figures().all) {
    bool is_touched = std::ranges::any_of(figure.nodes, [&](NodeId node) -> bool { return is_moved[node]; });
    const auto ask = [&](ParameterId id) { is_touched |= keyed.contains(id); };
    for (const std::uint32_t index : figure.parts) {
      for_each_showing_parameter(facts.rig().parts[index], ask);
      std::ranges::for_each(facts.rig().parts[index].morph_parameters, ask);
    }
    if (is_touched) touched.insert(&figure);
  }
  return touched;
}

void choose_from_scene(const RigFacts& facts, const Clip* clip, std::span<const NodeId> subjects,
                       Cast& cast) {
  const Rig& rig = facts.rig();
  std::vector<bool> is_moved(rig.nodes.size());
  std::set<ParameterId> keyed;
  for (const Track& track : clip != nullptr ? std::span(clip->tracks) : std::span<const Track>()) {
    if (track.property == Property::parameter) keyed.insert(track.target);
    if (track.property != Property::parameter) is_moved[track.target] = true;
  }
  for (const NodeId node : subjects) is_moved[node] = true;
  mark_descendants(rig, is_moved);
  std::set<const Figure*> figures = figures_in_clip(facts, is_moved, keyed);
  for (const NodeId node : subjects) figures.insert(facts.figures().of(node));
  figures.erase(nullptr);
  // A clip that keys nothing which is drawn still belongs to a figure.
  const Figure* owner = facts.figures().of(clip != nullptr ? clip->owner : no_id);
  if (figures.empty() && owner != nullptr) figures.insert(owner);
  if (figures.empty()) {
    for (const Figure& figure : facts.figures().all) figures.insert(&figure);
  }

  std::set<NodeId> colliders;
  for (const Figure* figure : figures) {
    cast.parts.insert(cast.parts.end(), figure->parts.begin(), figure->parts.end());
    colliders.insert(figure->collider_nodes.begin(), figure->collider_nodes.end());
    if (cast.lead == nullptr ||
        std::pair(figure->has_floor, figure->height) > std::pair(cast.lead->has_floor, cast.lead->height)) {
      cast.lead = figure;
    }
  }
  if (const Figure* faulty = facts.figures().of(subjects.empty() ? no_id : subjects.front())) {
    cast.lead = faulty;
  }
  std::ranges::sort(cast.parts);
  for (std::uint32_t index = 0; index < rig.parts.size(); ++index) {
    const Part& part = rig.parts[index];
    if (!rig.meshes[part.mesh].draws() && figures.contains(facts.figures().of(part.node))) {
      cast.faint_parts.push_back(index);
    }
  }
  for (NodeId id = 0; id < rig.nodes.size() && cast.collider_nodes.size() < most_colliders; ++id) {
    const bool is_seen = colliders.contains(id) || is_moved[id];
    if (is_seen && !rig.nodes[id].colliders.empty()) cast.collider_nodes.push_back(id);
  }
}

/// By node: those that the cast's parts hang from, up to their body or the top of their instance.
std::vector<bool> joints_in_scene(const RigFacts& facts, const Cast& cast) {
  const Rig& rig = facts.rig();
  std::vector<bool> is_joint(rig.nodes.size());
  for (const std::uint32_t index : cast.parts) {
    is_joint[rig.parts[index].node] = true;
    for (const Joint& joint : rig.parts[index].joints) is_joint[joint.node] = true;
  }
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    const Node& node = rig.nodes[id];
    if (!is_joint[id] || node.parent == no_id) continue;
    const bool is_top = (node.body || node.instance_of != 0) &&
                        (node.body || !(facts.is_animated(node.parent) || rig.nodes[node.parent].body));
    if (!is_top) is_joint[node.parent] = true;
  }
  return is_joint;
}

/// Where the tangents of a convex shape meet. Its flat sides lie along its node's axes, so those are among
/// them.
std::vector<Vec3> collider_ring(const Rig& rig, const Collider& collider, const Affine& world_from_node,
                                const Vec3& across, const Vec3& upwards) {
  std::vector<Vec3> ring;
  if (collider.shape == Collider::Shape::hull && rig.dimensions == 2) {
    for (const Vec3& point : collider.points) ring.push_back(world_from_node * (collider.centre + point));
    return ring;
  }
  constexpr long turn = 36000;  // in hundredths of a degree, so that no two tangents are all but one
  std::set<long> angles;
  for (int side = 0; side < sides_of_a_circle; ++side) angles.insert(turn * side / sides_of_a_circle);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3& edge = world_from_node.linear[axis];
    const double angle = std::atan2(glm::dot(edge, upwards), glm::dot(edge, across)) / to_radians(360);
    if (!std::isfinite(angle)) continue;
    for (const long quarter : {5, 7}) angles.insert((std::lround(angle * turn) + quarter * turn / 4) % turn);
  }
  const auto tangent = [&](long angle) {
    const double radians = to_radians(static_cast<double>(angle) / 100);
    const Vec2 normal{std::cos(radians), std::sin(radians)};
    return Vec3{normal,
                collider_reach(rig, collider, world_from_node, across * normal.x + upwards * normal.y)};
  };
  Vec3 last = tangent(*angles.rbegin());
  for (const long angle : angles) {
    const Vec3 next = tangent(angle);
    const Vec3 meeting = glm::cross(last, next);
    ring.push_back(world_from_node * collider.centre -
                   (across * meeting.x + upwards * meeting.y) / meeting.z);
    last = next;
  }
  return ring;
}

}  // namespace

Cast::Cast(const RigFacts& facts, const Clip* clip, std::span<const NodeId> subjects) {
  const Rig& rig = facts.rig();
  std::vector<bool> is_joint(rig.nodes.size(), true);
  if (rig.is_engine_scene()) {
    choose_from_scene(facts, clip, subjects, *this);
    if (!parts.empty()) is_joint = joints_in_scene(facts, *this);
  } else {
    parts = facts.drawn_parts();
  }
  std::vector<int> joint_of(rig.nodes.size(), -1);
  for (NodeId id = 0; id < rig.nodes.size() && joints.size() < most_joints; ++id) {
    if (!is_joint[id] || !facts.moves_geometry(id)) continue;
    const NodeId parent = rig.nodes[id].parent;
    joint_parents.push_back(parent == no_id ? -1 : joint_of[parent]);
    joint_of[id] = static_cast<int>(joints.size());
    joints.push_back(id);
  }
}

StageView stage_for(const RigFacts& facts, const Cast& cast, const Vec3& near, int scanlines) {
  return {facts.rig(), cast.lead != nullptr ? cast.lead->height : facts.height(), near, scanlines};
}

Vec3 place_of(const Cast& cast, const Pose& pose) {
  if (pose.nodes.empty()) return Vec3{0.0};
  return (cast.lead != nullptr ? pose.nodes[cast.lead->nodes.back()] : pose.nodes.back()).world.translation;
}

std::optional<std::int32_t> floor_on_stage(const Rig& rig, const Figure* figure, const StageView& stage) {
  if (has_one_ground(rig)) return stage.point(rig.up * ground_under(rig))[1];
  if (figure == nullptr || !figure->has_floor) return std::nullopt;
  return stage.point(rig.up * figure->ground_level)[1];
}

Outlines collider_outlines(const Rig& rig, const Cast& cast, const Pose& pose, const StageView& stage) {
  Outlines outlines;
  for (std::size_t view = 0; view < stage.area_views().size(); ++view) {
    const std::array<int, 2>& axes = view_axes[stage.area_views()[view]];
    for (const NodeId node : cast.collider_nodes) {
      for (const Collider& collider : rig.nodes[node].colliders) {
        std::vector<ViewPoint>& seen = outlines[view].emplace_back();
        for (const Vec3& corner :
             collider_ring(rig, collider, pose.nodes[node].world, Mat3{1.0}[axes[0]], Mat3{1.0}[axes[1]])) {
          const ViewPoint point = stage.view_point(corner, view);
          if (seen.empty() || seen.back() != point) seen.push_back(point);
        }
      }
    }
  }
  return outlines;
}

}  // namespace riglint
