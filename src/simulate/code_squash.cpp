#include "simulate/code_squash.hpp"

#include <cmath>

namespace riglint {

int upright_axis(const Rig& rig, const Pose& rest, NodeId node) {
  const Vec3 rise = glm::abs(glm::transpose(rest.nodes[node].turn) * rig.up);
  int nearest = 1;
  for (int axis = 0; axis < rig.dimensions; ++axis) {
    if (rise[axis] > rise[nearest]) nearest = axis;
  }
  return nearest;
}

std::uint32_t add_code_squash(Rig& rig, const Pose& rest, NodeId node, double amount) {
  const Node& scaled = rig.nodes[node];
  Deformer squash{
      .name = scaled.name,
      .place = scaled.place,
      .stage = Deformer::Stage::node,
      .is_code_squash = true,
      .node = node,
      .axis = Mat3{1.0}[upright_axis(rig, rest, node)],
      .amount = add_parameter(rig, {scaled.name, "squash", amount}),
      .pivot = {node, scaled.pivots == no_id ? Vec3{0.0} : rig.pivots[scaled.pivots].scaling_pivot}};
  rig.deformers.push_back(std::move(squash));
  return static_cast<std::uint32_t>(rig.deformers.size() - 1);
}

Clip squashed_clip(const Rig& rig, const Clip* clip, std::uint32_t deformer, double amount) {
  Clip squashed = clip != nullptr ? *clip : Clip{};
  squashed.tracks.push_back(
      {Property::parameter, rig.deformers[deformer].amount, 0, constant_curve({amount})});
  return squashed;
}

}  // namespace riglint
