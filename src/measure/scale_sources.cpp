#include "measure/scale_sources.hpp"

#include <algorithm>

#include "measure/keys_off_rest.hpp"
#include "rig/scale.hpp"

namespace riglint {

const ResizingShape* shape_of(const RigFacts& facts, ScaleSource source) {
  if (source.type != ScaleSource::Type::morph) return nullptr;
  const std::vector<ResizingShape>& shapes = facts.resizing_shapes();
  const auto found = std::ranges::lower_bound(shapes, source.index, {}, &ResizingShape::parameter);
  return found != shapes.end() && found->parameter == source.index ? &*found : nullptr;
}

NodeId scaled_node(const RigFacts& facts, ScaleSource source) {
  switch (source.type) {
    case ScaleSource::Type::node: return source.index;
    case ScaleSource::Type::deformer: return facts.rig().deformers[source.index].node;
    case ScaleSource::Type::constraint: return facts.rig().constraints[source.index].nodes.front();
    case ScaleSource::Type::morph: break;
  }
  const ResizingShape* shape = shape_of(facts, source);
  return shape != nullptr ? shape->node : no_id;
}

Vec3 pivot_of(const RigFacts& facts, const Pose& pose, ScaleSource source) {
  const Rig& rig = facts.rig();
  if (source.type == ScaleSource::Type::deformer) return pose.drawn(rig.deformers[source.index].pivot);
  const NodeId node = scaled_node(facts, source);
  const std::uint32_t pivots = node == no_id ? no_id : rig.nodes[node].pivots;
  return pose.drawn({node, pivots == no_id ? Vec3{0.0} : pose.values.pivots[pivots].scaling_pivot});
}

bool is_off_rest(const Rig& rig, const Pose& pose, ScaleSource source) {
  const auto is_node_off = [&](NodeId node) {
    return is_off_rest(pose.values.nodes[node].scale, rig.nodes[node].rest_scale());
  };
  switch (source.type) {
    case ScaleSource::Type::node: return is_node_off(source.index);
    case ScaleSource::Type::constraint:
      return std::ranges::any_of(rig.constraints[source.index].nodes, is_node_off);
    case ScaleSource::Type::morph:
      return std::abs(pose.values.parameters[source.index] - rig.parameters[source.index].rest) >
             rest_weight_noise;
    case ScaleSource::Type::deformer: break;
  }
  const Deformer& deformer = rig.deformers[source.index];
  return deformer.stage == Deformer::Stage::node
             ? is_node_off(deformer.node)
             : std::ranges::count(pose.passes, source.index, &WorldPass::deformer) > 0;
}

double share_left(const RigFacts& facts, const Pose& pose, NodeId node) {
  const Vec3& scale = pose.values.nodes[node].scale;
  const Vec3& rest = facts.rig().nodes[node].rest_scale();
  if (facts.is_hidden_by(node, scale)) return 0;
  double most = 0;
  for (int axis = 0; axis < facts.rig().dimensions; ++axis) {
    // A card's thickness says nothing of its size.
    if (std::abs(rest[axis]) > hiding_scale * largest_size(rest, facts.rig().dimensions)) {
      most = std::max(most, std::abs(scale[axis] / rest[axis]));
    }
  }
  return most;
}

}  // namespace riglint
