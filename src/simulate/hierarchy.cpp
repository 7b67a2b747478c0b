#include "simulate/hierarchy.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace riglint {
namespace {

/// The turn about z that takes x to `direction`.
Mat3 turn_towards(const Vec3& direction) {
  const double length = std::hypot(direction.x, direction.y);
  if (length == 0) return Mat3{1.0};
  const Vec3 x{direction.x / length, direction.y / length, 0};
  return {x, {-x.y, x.x, 0}, {0, 0, 1}};
}

double planar_determinant(const Mat3& m) { return m[0].x * m[1].y - m[0].y * m[1].x; }

Mat3 heading_axes(const Mat3& parent, const Mat3& local_turn, bool mirrors) {
  const Vec3 heading = parent * local_turn[0];
  if (glm::length(heading) <= 1e-5) return {{0, 0, 0}, {0, 0, 0}, {0, 0, 1}};
  return scale_columns(turn_towards(heading), {1, mirrors && planar_determinant(parent) < 0 ? -1 : 1, 1});
}

/// Sets what `placed` takes from `parent`, other than its position.
void inherit_axes(NodePose& placed, const NodePose& parent, NodeId parent_id, Inherit mode) {
  const Mat3& local = placed.local_turn;
  placed.turn = parent.turn * local;
  placed.received_scale = Vec3{1.0};
  placed.scale_parent = parent_id;
  switch (mode) {
    case Inherit::full:
    case Inherit::decompose: placed.unscaled = parent.world.linear * local; return;
    case Inherit::own_axes:
    case Inherit::skip_parent:
      placed.unscaled = parent.unscaled * local;
      placed.received_scale = mode == Inherit::own_axes ? parent.total_scale : parent.received_scale;
      placed.turn = scale_columns(parent.turn, signs(parent.total_scale)) * local;
      if (mode == Inherit::skip_parent) placed.scale_parent = parent.scale_parent;
      return;
    case Inherit::no_rotation:
      placed.unscaled = scale_without_turn(parent.world.linear) * local;
      placed.turn = local;
      return;
    case Inherit::no_scale: break;
    case Inherit::translation_only: placed.turn = local; break;
    case Inherit::heading:
    case Inherit::heading_unmirrored:
      placed.turn = heading_axes(parent.world.linear, local, mode == Inherit::heading);
      break;
  }
  placed.unscaled = placed.turn;
  placed.scale_parent = no_id;
}

/// Where either scale has a mirror, the turn comes from the matrix product instead: its unit columns, each
/// with the sign of that axis of the new scale. An uneven scale leaves those askew, and a turn cannot be, so
/// the nearest is taken.
void inherit_per_axis(NodePose& placed, const NodePose& parent, NodeId parent_id, const Vec3& own_scale) {
  placed.received_scale = parent.total_scale;
  placed.scale_parent = parent_id;
  placed.turn = parent.unscaled * placed.local_turn;
  const Vec3 mirror = signs(parent.total_scale);
  if (mirror != Vec3{1.0} || signs(own_scale) != Vec3{1.0}) {
    // The node's own scale cancels out of that, so a zero in it does no harm.
    const Mat3 product = parent.world.linear * placed.local_turn;
    placed.turn =
        polar_turn(scale_columns(product, mirror / column_lengths(product)))
            .value_or(scale_columns(scale_columns(parent.unscaled, mirror) * placed.local_turn, mirror));
  }
  placed.unscaled = placed.turn;
}

/// Keeps the polar decomposition's turn, and the diagonal of its stretch.
void discard_shear(NodePose& placed, const Vec3& own_scale) {
  const Vec3 mirror = signs(own_scale);
  const Mat3 product = scale_columns(placed.unscaled, glm::abs(own_scale));
  placed.turn = polar_turn(product).value_or(placed.turn);
  placed.unscaled = placed.turn;
  for (int axis = 0; axis < 3; ++axis) {
    placed.total_scale[axis] = mirror[axis] * glm::dot(placed.turn[axis], product[axis]);
    if (own_scale[axis] != 0) placed.received_scale[axis] = placed.total_scale[axis] / own_scale[axis];
  }
}

}  // namespace

double compensated_size(const Node& parent) {
  const Vec3& scale = parent.rest.scale;
  const double size = std::min({scale.x, scale.y, scale.z},
                               [](double a, double b) { return std::abs(a - 1) < std::abs(b - 1); });
  return std::abs(size) < 1e-8 ? 1 : size;
}

Mat3 squared_axes(const Mat3& axes) {
  if (skew_deg(axes) == 0) return axes;
  // A card has no thickness, and so no nearest turn, until it is given a little along its normal.
  constexpr double card_thickness_share = 0.002;
  const Mat3 normals{glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                     glm::cross(axes[0], axes[1])};
  const Vec3 lengths = column_lengths(axes);
  std::optional<Mat3> turn = polar_turn(axes);
  if (!turn) turn = polar_turn(axes + normals * (card_thickness_share / largest(lengths)));
  return turn ? scale_columns(*turn, lengths) : axes;
}

Mat3 scale_without_turn(const Mat3& parent) {
  const double length = glm::length(parent[0]);
  if (length * length <= 1e-4) {
    const Mat3 collapsed{{0, 0, 0}, {-parent[1].x, parent[1].y, 0}, {0, 0, 1}};
    return collapsed * glm::transpose(turn_towards({parent[1].y, parent[1].x, 0}));
  }
  const Mat3 turn = turn_towards(parent[0]);
  return scale_columns(turn, {length, std::abs(planar_determinant(parent)) / length, 1}) *
         glm::transpose(turn);
}

Vec3 pivot_shift(const Pivots& p, const Mat3& turn, const Vec3& scale) {
  return p.rotation_offset + p.rotation_pivot +
         turn * (p.scaling_offset + p.scaling_pivot - scale * p.scaling_pivot - p.rotation_pivot);
}

Local unskewed_local(const Node& node, const Transform& own, const Pivots* pivots) {
  Local local{node.euler_order ? rotation_from_euler(own.euler_deg, *node.euler_order)
                               : rotation_from_quat(own.rotation),
              own.scale, own.translation};
  if (pivots != nullptr) {
    const Pivots& p = *pivots;
    local.turn = rotation_from_euler(p.pre_rotation_deg) * local.turn *
                 glm::transpose(rotation_from_euler(p.post_rotation_deg));
    local.origin += pivot_shift(p, local.turn, own.scale);
  }
  return local;
}

Local unskewed_local(const Rig& rig, const Channels& values, NodeId id) {
  const Node& node = rig.nodes[id];
  return unskewed_local(node, values.nodes[id], node.pivots == no_id ? nullptr : &values.pivots[node.pivots]);
}

void place_node(const Rig& rig, Pose& pose, NodeId id) {
  static const NodePose world_origin;
  const Node& node = rig.nodes[id];
  const Transform& own = pose.values.nodes[id];
  const NodePose& parent = node.parent == no_id ? world_origin : pose.nodes[node.parent];
  NodePose& placed = pose.nodes[id];

  const Local local = unskewed_local(rig, pose.values, id);
  placed.local_turn = local.turn;
  const bool per_axis = pose.shear == ShearRule::per_axis;
  if (per_axis && own.inherit == Inherit::full) {
    inherit_per_axis(placed, parent, node.parent, own.scale);
  } else {
    inherit_axes(placed, parent, node.parent, own.inherit);
  }
  placed.total_scale = placed.received_scale * own.scale;
  if (own.inherit == Inherit::decompose) discard_shear(placed, own.scale);
  if (own.skew_deg != Vec2{0.0} && !per_axis) placed.unscaled *= skewed_axes(own.skew_deg);
  if (node.baked_axes && !per_axis) placed.unscaled *= *node.baked_axes;
  placed.turn = scale_columns(placed.turn, signs(placed.total_scale));
  placed.world = {scale_columns(placed.unscaled, placed.total_scale), parent.world * local.origin};
}

void place_all_nodes(const Rig& rig, Pose& pose) {
  for (NodeId id = 0; id < rig.nodes.size(); ++id) place_node(rig, pose, id);
}

}  // namespace riglint
