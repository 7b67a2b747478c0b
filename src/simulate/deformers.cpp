#include "simulate/deformers.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/hierarchy.hpp"
#include "simulate/stages.hpp"
#include "simulate/subtrees.hpp"
#include "support/thread_scratch.hpp"

namespace riglint {
namespace {

const Drive* drive_of(const Moment& moment, std::uint32_t index) {
  return moment.baked != nullptr ? moment.baked->drive_at(index, moment.time_s) : nullptr;
}

DeformerPose state_of(const Moment& moment, std::uint32_t index, const Pose& pose) {
  const Deformer& deformer = moment.rig.deformers[index];
  DeformerPose state{.active = true, .axis = moment.rig.up};
  if (deformer.type == Deformer::Type::squash) {
    constexpr double least_amount = 1e-6;  // a curve may overshoot to zero, where the width would be infinite
    state.amount = std::max(pose.values.parameters[deformer.amount], least_amount);
    state.axis = deformer.axis;
    if (deformer.stage == Deformer::Stage::node) state.axis = pose.nodes[deformer.node].turn * deformer.axis;
  } else if (const Drive* drive = drive_of(moment, index)) {
    state.amount = 1 + (drive->amount - 1) * strength_of(deformer, pose);
    state.axis = drive->axis;
    state.velocity = drive->velocity;
    state.landing_speed = drive->landing_speed;
  }
  state.across = std::pow(state.amount, -deformer.exponent / (moment.rig.dimensions - 1));
  return state;
}

/// The scale in x, scale in y and skew of x that give a circle the outline that the true stretch would, and
/// then the lean. Its determinant is that of the stretch, so area is kept in every direction.
/// `world_from_sprite` is a turn or a mirror.
Mat3 sprite_matrix(const Rig& rig, const Deformer& deformer, const DeformerPose& state, const Pose& pose,
                   const Mat3& world_from_sprite) {
  const Mat3 sprite_from_world = glm::transpose(world_from_sprite);
  const Vec3 axis = sprite_from_world * state.axis;
  const double wide = state.across * state.across;
  const double extra = state.amount * state.amount - wide;
  const double scale_y = std::sqrt(wide + extra * axis.y * axis.y);
  const Lean& lean = deformer.lean;
  const double lean_deg =
      strength_of(deformer, pose) * signs(sprite_from_world * rig.up).y *
      std::clamp((sprite_from_world * state.velocity).x * lean.gain_deg, -lean.max_deg, lean.max_deg);
  const double slant = extra * axis.x * axis.y / scale_y + std::tan(to_radians(lean_deg)) * scale_y;
  return {{state.amount * state.across / scale_y, 0, 0}, {slant, scale_y, 0}, {0, 0, 1}};
}

/// A node has only its own axes to scale along. Each takes its share of the stretch, so volume is still kept.
Vec3 axis_factors(const Rig& rig, const DeformerPose& state, const Vec3& axis) {
  Vec3 factors{1.0};
  for (int i = 0; i < rig.dimensions; ++i) {
    const double share = axis[i] * axis[i];
    factors[i] = std::pow(state.amount, share) * std::pow(state.across, 1 - share);
  }
  return factors;
}

/// Returns false where that changes nothing.
bool deform_values(const Rig& rig, const Deformer& deformer, const DeformerPose& state, Pose& pose) {
  Transform& own = pose.values.nodes[deformer.node];
  const Mat3& turn = pose.nodes[deformer.node].turn;
  if (deformer.type != Deformer::Type::sprite) {
    if (state.amount == 1) return false;
    own.scale *= axis_factors(rig, state,
                              deformer.follows_motion() ? glm::transpose(turn) * state.axis : deformer.axis);
    return true;
  }
  // Skew acts outside the node's own scale, and so outside its mirror.
  const Mat3 sprite = sprite_matrix(rig, deformer, state, pose, scale_columns(turn, signs(own.scale)));
  own.scale *= column_lengths(sprite);
  own.skew_deg.y -= to_degrees(std::atan2(sprite[1].x, sprite[1].y));
  return sprite != Mat3{1.0};
}

/// `point` in the space of `node`.
Vec3 offset_in(const Pose& pose, const NodePoint& point, NodeId node) {
  if (point.node == node) return point.offset;
  const std::optional<Affine> node_from_world = inverse(pose.nodes[node].world);
  return node_from_world ? *node_from_world * pose.drawn(point) : Vec3{0.0};
}

/// Nothing where the deformer is at rest.
std::optional<Affine> pass_of(const Moment& moment, std::uint32_t index, const Pose& pose) {
  const Rig& rig = moment.rig;
  const Deformer& deformer = rig.deformers[index];
  const DeformerPose& state = pose.deformers[index];
  if (deformer.type == Deformer::Type::sprite) {
    const Mat3 sprite = sprite_matrix(rig, deformer, state, pose, Mat3{1.0});
    if (sprite == Mat3{1.0}) return std::nullopt;
    return about(pose.drawn(deformer.pivot), sprite);
  }
  if (state.amount == 1) return std::nullopt;
  const Vec3 pivot = deformer.is_smear()
                         ? pose.drawn(deformer.follows) + state.axis * drive_of(moment, index)->lead
                         : pose.drawn(deformer.pivot);
  return about(pivot, stretch_along(state.axis, state.amount, state.across, rig.dimensions));
}

void apply_world_pass(const Moment& moment, std::uint32_t index, Pose& pose) {
  const Rig& rig = moment.rig;
  pose.deformers[index] = state_of(moment, index, pose);
  const std::optional<Affine> pass = pass_of(moment, index, pose);
  if (!pass) return;
  auto& subtrees = thread_scratch<Subtrees>();
  if (pose.passes.empty()) {
    subtrees.index(rig);
    pose.after_passes.resize(rig.nodes.size());
    std::ranges::transform(pose.nodes, pose.after_passes.begin(), &NodePose::world);
  }
  subtrees.for_each_within(rig, rig.deformers[index].node,
                           [&](NodeId node) { pose.after_passes[node] = *pass * pose.after_passes[node]; });
  pose.passes.push_back({index, *pass});
}

}  // namespace

double strength_of(const Deformer& deformer, const Pose& pose) {
  return std::clamp(pose.values.parameters[deformer.amount], 0.0, 1.0);
}

void apply_node_deformers(const Moment& moment, Pose& pose) {
  const Rig& rig = moment.rig;
  bool changed = false;
  for (std::uint32_t index = 0; index < rig.deformers.size(); ++index) {
    const Deformer& deformer = rig.deformers[index];
    if (deformer.stage != Deformer::Stage::node || !moment.plays(index)) continue;
    pose.deformers[index] = state_of(moment, index, pose);
    Transform& own = pose.values.nodes[deformer.node];
    const Transform before = own;
    if (!deform_values(rig, deformer, pose.deformers[index], pose)) continue;
    // Scaling moves every point but the node's own scaling pivot; shift the node so that ours stays instead.
    const std::uint32_t pivots = rig.nodes[deformer.node].pivots;
    const Vec3 arm = offset_in(pose, deformer.pivot, deformer.node) -
                     (pivots == no_id ? Vec3{0.0} : pose.values.pivots[pivots].scaling_pivot);
    NodePose& placed = pose.nodes[deformer.node];
    own.translation += placed.local_turn * (skewed_axes(before.skew_deg) * (before.scale * arm) -
                                            skewed_axes(own.skew_deg) * (own.scale * arm));
    placed.scaled_by = {ScaleSource::Type::deformer, index};
    changed = true;
  }
  if (changed) place_all_nodes(rig, pose);
}

void apply_world_passes(const Moment& moment, Pose& pose) {
  for (const bool smears : {false, true}) {
    for (std::uint32_t index = 0; index < moment.rig.deformers.size(); ++index) {
      const Deformer& deformer = moment.rig.deformers[index];
      if (deformer.stage == Deformer::Stage::world && deformer.is_smear() == smears && moment.plays(index)) {
        apply_world_pass(moment, index, pose);
      }
    }
  }
}

}  // namespace riglint
