#include "measure/engine_gap.hpp"

#include <utility>
#include <vector>

#include "measure/figure_points.hpp"

namespace riglint {
namespace {

/// A node's origin moves only where its own position differs, or its axes or an ancestor's.
bool poses_differ(const RigFacts& facts, const Pose& a, const Pose& b) {
  for (NodeId id = 0; id < a.nodes.size(); ++id) {
    if (!facts.moves_geometry(id)) continue;
    if (a.values.nodes[id].translation != b.values.nodes[id].translation) return true;
    const Mat3& axes = a.drawn(id).linear;
    const Vec3 apart = column_lengths(b.drawn(id).linear - axes);
    if (largest(apart - rest_scale_noise * column_lengths(axes)) > 0) return true;
  }
  return false;
}

/// `outside`, with `top` and all under it as in `inside`.
Pose grafted(const Rig& rig, Pose outside, const Pose& inside, NodeId top) {
  const std::vector<bool> is_inside = nodes_within(rig, top);
  for (NodeId id = top; id < rig.nodes.size(); ++id) {
    if (is_inside[id]) redraw_node(outside, id, inside.drawn(id));
  }
  return outside;
}

}  // namespace

EngineGap::EngineGap(const ClipRun& run, PoseRules rules)
    : facts_(run.facts), player_(run.player.with(std::move(rules))), in_engine_(facts_, player_) {}

Displacement EngineGap::from(Snapshot& in_file, double time_s, const FrozenScales& held, NodeId top) {
  in_engine_.take(time_s, held);
  if (top != no_id) in_engine_.take(grafted(facts_.rig(), in_file.pose(), in_engine_.pose(), top));
  if (!poses_differ(facts_, in_file.pose(), in_engine_.pose())) return {};
  return displacement(in_file, in_engine_).value_or(Displacement{});
}

}  // namespace riglint
