#include "simulate/constraints/stage.hpp"

#include <algorithm>
#include <utility>

#include "simulate/hierarchy.hpp"

namespace riglint {
namespace {

using namespace planar;

/// Rounding in a turn changes a length by far less, and no artist by so little.
constexpr double least_change = 1e-9;

/// The axes, in its parent's space, that give a node these axes in the world.
std::optional<Mat2> own_axes(const Mat2& parent, const Mat2& world, Inherit mode) {
  if (mode == Inherit::translation_only) return world;
  const std::optional<Mat2> undo = planar::inverse(
      mode == Inherit::no_rotation ? flatten(scale_without_turn(lift({parent}).linear)) : parent);
  if (!undo) return std::nullopt;
  if (mode != Inherit::heading && mode != Inherit::heading_unmirrored) return *undo * world;
  const Mat2 mirror{1, 0, 0, mode == Inherit::heading ? handedness(parent) : 1};
  return turn(angle_deg(*undo * world[0])) * mirror * turn(-angle_deg(world[0])) * world;
}

void decompose(const Mat2& axes, WriteBackRules::Skew rule, Transform& out) {
  const double area = glm::determinant(axes);
  out.scale.x = glm::length(axes[0]);
  out.euler_deg.z = out.scale.x > 0 ? angle_deg(axes[0]) : angle_deg(axes[1]) - 90;
  if (rule == WriteBackRules::Skew::exact || out.scale.x == 0) {
    out.scale.y = sign(area) * glm::length(axes[1]);
    out.skew_deg = {0, wrap_deg(angle_deg(sign(area) * axes[1]) - 90 - out.euler_deg.z)};
    return;
  }
  const double lean_deg = angle_deg({area, glm::dot(axes[0], axes[1])});
  out.scale.y = area / out.scale.x;
  out.skew_deg = {0, rule == WriteBackRules::Skew::rough ? lean_deg : -lean_deg};
}

/// What `before` was multiplied by to give `after`, apart from any turn.
Vec3 scaling_between(const Mat2& before, const Mat2& after) {
  Vec3 factor{1.0};
  for (int axis = 0; axis < 2; ++axis) {
    const double length = glm::length(before[axis]);
    if (std::isnormal(length)) factor[axis] = glm::length(after[axis]) / length;
  }
  if (glm::determinant(before) * glm::determinant(after) < 0) {
    const int mirrored = glm::dot(before[0], after[0]) < 0 && glm::dot(before[1], after[1]) >= 0 ? 0 : 1;
    factor[mirrored] = -factor[mirrored];
  }
  return factor;
}

}  // namespace

ConstraintStage::ConstraintStage(const Rig& rig, const FrozenScales& frozen, Pose& pose,
                                 std::vector<NodeState>& states)
    : rig_(rig), frozen_(frozen), pose_(pose), states_(states) {
  states_.resize(rig.nodes.size());
  for (NodeState& state : states_) {
    state.moved_in = no_id;
    state.constrained = state.has_working = state.world_is_set = false;
  }
}

void ConstraintStage::begin(std::uint32_t constraint_index) {
  index_ = constraint_index;
  may_scale_ = !frozen_.holds({ScaleSource::Type::constraint, index_});
  any_grew_ = false;
  first_moved_ = no_id;
}

void ConstraintStage::end() {
  for (NodeId id = first_moved_; id < rig_.nodes.size(); ++id) {
    NodeState& state = states_[id];
    if (state.moved_in != index_) {
      const NodeId parent = rig_.nodes[id].parent;
      if (parent == no_id || states_[parent].moved_in != index_) continue;
      state.moved_in = index_;
      if (state.constrained && constraint().write_back.undoes_earlier) undo_constraints(id);
    }
    if (std::exchange(state.world_is_set, false)) {
      if (any_grew_) set_asked_scale(id, pose_.values.nodes[id].scale * own_growth(id));
      recover_working_values(id);
      explain_world(id);
    } else {
      const Mat2 before = world(id).axes;
      place(id);
      if (any_grew_) state.growth = scaling_between(before, world(id).axes);
    }
  }
}

Frame ConstraintStage::parent_world(NodeId id) const {
  const NodeId parent = rig_.nodes[id].parent;
  return parent == no_id ? Frame{} : world(parent);
}

void ConstraintStage::set_local(NodeId id, const Transform& values) {
  if (!is_finite(values.translation + values.euler_deg + values.scale + Vec3(values.skew_deg, 0))) return;
  touch(id);
  Transform& asked = pose_.values.nodes[id];
  NodeState& state = states_[id];
  if (!state.has_working) {
    set_asked_scale(id, values.scale);
    asked = values;
    return;
  }
  Vec3 scale = values.scale;
  for (int axis = 0; axis < 2; ++axis) {
    const double before = state.working.scale[axis];
    if (std::isnormal(before)) scale[axis] = asked.scale[axis] * (scale[axis] / before);
  }
  set_asked_scale(id, scale);
  if (values.skew_deg != state.working.skew_deg) asked.skew_deg = values.skew_deg;
  state.working = values;
}

void ConstraintStage::set_world(NodeId id, const Frame& frame, double added_skew_deg) {
  if (!is_finite(lift(frame))) return;
  touch(id);
  Transform& asked = pose_.values.nodes[id];
  Vec3 factor = scaling_between(world(id).axes, frame.axes);
  if (std::abs(wrap_deg(added_skew_deg)) > least_change) {
    asked.skew_deg.y += wrap_deg(added_skew_deg) * handedness(parent_world(id).axes);
    factor = glm::abs(factor);  // skew past 90 degrees turns a node over, and is not scale
  }
  states_[id].growth = factor;
  any_grew_ |= may_scale_ && glm::distance(factor, Vec3{1.0}) > least_change;
  pose_.nodes[id].world = lift(frame);
  states_[id].world_is_set = true;
}

void ConstraintStage::touch(NodeId id) {
  NodeState& state = states_[id];
  if (!std::exchange(state.constrained, true)) {
    state.keyed = pose_.values.nodes[id];
    state.keyed_scale_source = pose_.nodes[id].scaled_by;
  }
  state.moved_in = index_;
  first_moved_ = std::min(first_moved_, id);
}

void ConstraintStage::set_asked_scale(NodeId id, const Vec3& scale) {
  Vec3& asked = pose_.values.nodes[id].scale;
  if (!is_finite(scale) || glm::distance(scale, asked) <= least_change * glm::length(asked)) return;
  asked = scale;
  pose_.nodes[id].scaled_by = {ScaleSource::Type::constraint, index_};
}

void ConstraintStage::undo_constraints(NodeId id) {
  NodeState& state = states_[id];
  pose_.values.nodes[id] = state.keyed;
  pose_.nodes[id].scaled_by = state.keyed_scale_source;
  state.constrained = state.has_working = false;
}

void ConstraintStage::place(NodeId id) {
  if (!states_[id].has_working) return place_node(rig_, pose_, id);
  std::swap(pose_.values.nodes[id], states_[id].working);
  place_node(rig_, pose_, id);
  std::swap(pose_.values.nodes[id], states_[id].working);
  explain_world(id);
}

/// What a node grew by, less what it now inherits from a parent that the same constraint grew.
Vec3 ConstraintStage::own_growth(NodeId id) const {
  Vec3 growth = states_[id].growth;
  const NodeId parent = rig_.nodes[id].parent;
  const Inherit mode = pose_.values.nodes[id].inherit;
  const bool inherits = mode == Inherit::full || mode == Inherit::no_rotation;
  if (parent == no_id || states_[parent].moved_in != index_ || !inherits) return growth;
  const std::optional<Mat2> undo = planar::inverse(world(parent).axes);
  if (!undo) return growth;
  for (int axis = 0; axis < 2; ++axis) {
    const Vec2 in_parent = *undo * world(id).axes[axis];
    const double inherited = glm::length(in_parent * Vec2(states_[parent].growth)) / glm::length(in_parent);
    if (std::isnormal(inherited)) growth[axis] /= inherited;
  }
  return growth;
}

/// Under a flattened parent nothing can be recovered, and the node keeps the values that it had.
void ConstraintStage::recover_working_values(NodeId id) {
  NodeState& state = states_[id];
  if (!std::exchange(state.has_working, true)) state.working = pose_.values.nodes[id];
  const WriteBackRules& rules = constraint().write_back;
  const Frame parent = parent_world(id);
  const Frame frame = world(id);
  const Inherit mode = rules.assumes_full_inherit ? Inherit::full : state.working.inherit;
  if (const auto undo = planar::inverse(parent.axes)) {
    state.working.translation = Vec3(*undo * (frame.origin - parent.origin), 0);
  }
  if (const auto axes = own_axes(parent.axes, frame.axes, mode)) decompose(*axes, rules.skew, state.working);
}

/// Brings the rest of a node's pose into line with its world matrix, and with the scale and skew asked for.
void ConstraintStage::explain_world(NodeId id) {
  NodePose& placed = pose_.nodes[id];
  Transform& asked = pose_.values.nodes[id];
  const Affine wanted = placed.world;
  asked.translation = states_[id].working.translation;
  const auto axes = own_axes(parent_world(id).axes, flatten(wanted.linear), asked.inherit);
  if (axes && asked.scale.x != 0) {
    asked.euler_deg.z = angle_deg(sign(asked.scale.x) * (*axes)[0]) - asked.skew_deg.x;
  }
  place_node(rig_, pose_, id);
  placed.world = wanted;
  for (int axis = 0; axis < 2; ++axis) {
    if (std::isnormal(placed.total_scale[axis])) {
      placed.unscaled[axis] = wanted.linear[axis] / placed.total_scale[axis];
    }
  }
}

}  // namespace riglint
