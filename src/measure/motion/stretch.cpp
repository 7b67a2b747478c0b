#include "measure/motion/stretch.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {

std::optional<PrincipalStretch> drawn_stretch(const Rig& rig, const Pose& played, const Pose& rest,
                                              NodeId node) {
  if (played.drawn(node).linear == rest.drawn(node).linear) return PrincipalStretch{};
  const std::optional<Affine> node_from_rest = inverse(rest.drawn(node));
  if (!node_from_rest) return std::nullopt;
  PrincipalStretch stretch = principal_stretch(played.drawn(node).linear * node_from_rest->linear);
  if (rig.dimensions == 2) stretch.factors.z = 1;
  return is_finite(stretch.factors) ? std::optional(stretch) : std::nullopt;
}

double unevenness(const Vec3& factors, int dimensions) {
  return std::log(std::max(largest_size(factors, dimensions), 1e-9) /
                  std::max(smallest_size(factors, dimensions), 1e-9));
}

void StretchBlame::find(const ClipRun& run, const Pose& pose, Measure measure) {
  const Rig& rig = run.rig;
  // Of equals the earlier stays, which is the one higher up.
  const auto keep_larger = [](Share& kept, const Share& other) {
    if (other.size > kept.size + 1e-6) kept = other;
  };
  by_node_.assign(rig.nodes.size(), {});
  by_pass_.assign(rig.nodes.size(), {});
  Share on_all;
  for (const WorldPass& pass : pose.passes) {
    const NodeId top = rig.deformers[pass.deformer].node;
    keep_larger(top == no_id ? on_all : by_pass_[top],
                {{ScaleSource::Type::deformer, pass.deformer},
                 measure(principal_stretch(pass.after_from_before.linear).factors, rig.dimensions)});
  }
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Node& node = rig.nodes[id];
    keep_larger(by_pass_[id], node.parent == no_id ? on_all : by_pass_[node.parent]);
    if (pose.nodes[id].scale_parent != no_id) by_node_[id] = by_node_[pose.nodes[id].scale_parent];
    if (!run.may_scale(id)) continue;
    const Vec3 factors = share_of_rest(pose.values.nodes[id].scale, node.rest_scale());
    keep_larger(by_node_[id], {pose.nodes[id].scaled_by, measure(factors, rig.dimensions)});
  }
}

}  // namespace riglint
