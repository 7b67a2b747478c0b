#include "measure/find_cause.hpp"

#include <cmath>

namespace riglint {

NodeId scaled_node(const Rig& rig, ScaleSource source) {
  if (source.type == ScaleSource::Type::deformer) return rig.deformers[source.index].node;
  return source.type == ScaleSource::Type::node ? source.index : rig.constraints[source.index].nodes.front();
}

Vec3 pivot_of(const Rig& rig, const Pose& pose, ScaleSource source) {
  if (source.type == ScaleSource::Type::deformer) return pose.drawn(rig.deformers[source.index].pivot);
  const NodeId node = scaled_node(rig, source);
  const std::uint32_t pivots = rig.nodes[node].pivots;
  return pose.drawn({node, pivots == no_id ? Vec3{0.0} : pose.values.pivots[pivots].scaling_pivot});
}

ScaleSource find_cause(const ClipRun& run, std::vector<ScaleSource> candidates,
                       const std::function<double(const Held&)>& fault_with) {
  constexpr std::size_t tried_singly = 8;
  while (candidates.size() > 1) {
    const std::size_t group_size = candidates.size() <= tried_singly ? 1 : (candidates.size() + 1) / 2;
    std::vector<ScaleSource> best;
    double best_blame = 0;
    for (std::size_t first = 0; first < candidates.size(); first += group_size) {
      const std::vector<ScaleSource> group(
          candidates.data() + first, candidates.data() + std::min(first + group_size, candidates.size()));
      const double blame = fault_with(run.rest_scale_but(group)) - fault_with(run.smears_and(group));
      if (best.empty() || blame > best_blame + 1e-3 * std::abs(best_blame)) {
        best = group;
        best_blame = blame;
      }
    }
    candidates = std::move(best);
  }
  return candidates.front();
}

}  // namespace riglint
