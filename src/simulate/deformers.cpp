#include "simulate/deformers.hpp"

#include <cmath>

#include "simulate/hierarchy.hpp"

namespace riglint {
namespace {

/// The deformer's squash, or nothing where it is held, at rest or in another stage.
std::optional<Mat3> squash_of(const Rig& rig, std::uint32_t index, Deformer::Stage stage, const Held& held,
                              Pose& pose) {
  const Deformer& deformer = rig.deformers[index];
  const double amount = pose.values.parameters[deformer.amount];
  if (deformer.stage != stage || held.holds({ScaleSource::Type::deformer, index})) return {};
  constexpr double least_amount = 1e-6;  // a curve may overshoot to zero, where the width would be infinite
  const double along = std::max(amount, least_amount);
  const double across = std::pow(along, -deformer.exponent / (rig.dimensions - 1));
  const Vec3 axis =
      stage == Deformer::Stage::node ? pose.nodes[deformer.node].turn * deformer.axis : deformer.axis;
  pose.deformers[index] = {true, axis, along, across};
  if (amount == 1) return {};
  return stretch_along(deformer.axis, along, across, rig.dimensions);
}

/// `point` in the space of `node`.
Vec3 offset_in(const Pose& pose, const NodePoint& point, NodeId node) {
  if (point.node == node) return point.offset;
  const std::optional<Affine> node_from_world = inverse(pose.nodes[node].world);
  return node_from_world ? *node_from_world * pose.drawn(point) : Vec3{0.0};
}

}  // namespace

bool is_within(const Rig& rig, NodeId node, NodeId top) {
  if (top == no_id) return true;
  while (node != no_id && node > top) node = rig.nodes[node].parent;
  return node == top;
}

void apply_node_deformers(const Rig& rig, const Held& held, Pose& pose) {
  bool changed = false;
  for (std::uint32_t index = 0; index < rig.deformers.size(); ++index) {
    const std::optional<Mat3> squash = squash_of(rig, index, Deformer::Stage::node, held, pose);
    if (!squash) continue;
    const Deformer& deformer = rig.deformers[index];
    const Vec3 factor{(*squash)[0].x, (*squash)[1].y, (*squash)[2].z};
    Transform& own = pose.values.nodes[deformer.node];
    NodePose& placed = pose.nodes[deformer.node];
    // Scaling moves every point but the node's own scaling pivot; shift the node so that ours stays instead.
    const std::uint32_t pivots = rig.nodes[deformer.node].pivots;
    const Vec3 arm = offset_in(pose, deformer.pivot, deformer.node) -
                     (pivots == no_id ? Vec3{0.0} : pose.values.pivots[pivots].scaling_pivot);
    own.translation += placed.local_turn * (skewed_axes(own.skew_deg) * (own.scale * (arm - factor * arm)));
    own.scale *= factor;
    placed.scaled_by = {ScaleSource::Type::deformer, index};
    changed = true;
  }
  if (changed) place_all_nodes(rig, pose);
}

void apply_world_passes(const Rig& rig, const Held& held, Pose& pose) {
  for (std::uint32_t index = 0; index < rig.deformers.size(); ++index) {
    const std::optional<Mat3> squash = squash_of(rig, index, Deformer::Stage::world, held, pose);
    if (!squash) continue;
    const Deformer& deformer = rig.deformers[index];
    const Affine pass = about(pose.drawn(deformer.pivot), *squash);
    pose.after_passes.resize(rig.nodes.size());
    for (NodeId node = 0; node < rig.nodes.size(); ++node) {
      const Affine before = pose.drawn(node);
      pose.after_passes[node] = is_within(rig, node, deformer.node) ? pass * before : before;
    }
    pose.passes.push_back({index, pass});
  }
}

}  // namespace riglint
