#include "checks/anchor/slip.hpp"

#include <algorithm>

#include "measure/body_share.hpp"
#include "measure/find_cause.hpp"
#include "measure/scale_sources.hpp"

namespace riglint {
namespace {

bool copies_scale(const Rig& rig, ScaleSource source, NodeId from) {
  if (source.type != ScaleSource::Type::constraint) return false;
  const auto* copy = std::get_if<TransformConstraint>(&rig.constraints[source.index].rule);
  return copy != nullptr && is_within(rig, copy->source, from);
}

/// The node above the anchor whose position keys take it farthest this way; with none, the anchor's own.
NodeId moved_by(const Rig& rig, const Pose& pose, NodeId carrier, const Vec3& way) {
  NodeId mover = carrier;
  double farthest = glm::dot(way, way) / 2;  // it must explain half of the slip
  for (NodeId id = carrier; id != no_id; id = rig.nodes[id].parent) {
    const NodeId parent = rig.nodes[id].parent;
    const Vec3 keyed = pose.values.nodes[id].translation - rig.nodes[id].rest.translation;
    const double along = glm::dot(parent == no_id ? keyed : pose.nodes[parent].world.linear * keyed, way);
    if (along > farthest) mover = id;
    farthest = std::max(farthest, along);
  }
  return mover;
}

}  // namespace

SlipCause find_slip_cause(const ClipRun& run, Frame& frame, const Slip& slip, double limit) {
  const Rig& rig = run.rig;
  Anchor& anchor = *slip.anchor;
  if (anchor.kind == Anchor::Kind::deformer) return {{ScaleSource::Type::deformer, anchor.deformer}};
  const Vec3 way = slip.worst.at - slip.worst.home;
  const Vec3 direction = glm::normalize(way);
  const auto off_home = [&](Snapshot& posed) {
    return glm::dot(anchor.place(frame, posed) - slip.worst.home, direction);
  };

  std::vector<ScaleSource> candidates = anchor.of != nullptr ? anchor.of->sources : run.scale_sources();
  const bool scale_moves_it =
      std::abs(off_home(frame.unsmeared()) - off_home(frame.at_rest_scale())) > limit / 2;
  if (candidates.empty() || (anchor.is_promised && !scale_moves_it)) {
    return {{ScaleSource::Type::node, moved_by(rig, frame.pose(), anchor.point.node, way)}, false};
  }
  const auto is_at_rest = [&](ScaleSource source) { return !is_off_rest(rig, frame.pose(), source); };
  if (!std::ranges::all_of(candidates, is_at_rest)) std::erase_if(candidates, is_at_rest);
  // Where holding a source makes no difference, prefer one that at least reaches the point.
  std::vector<bool> is_above(rig.nodes.size());
  for (NodeId node = anchor.point.node; node != no_id; node = rig.nodes[node].parent) is_above[node] = true;
  std::stable_partition(candidates.begin(), candidates.end(), [&](ScaleSource source) {
    return source.type == ScaleSource::Type::node && is_above[source.index];
  });
  Snapshot trial = run.snapshot();
  const auto fault_with = [&](const FrozenScales& held) {
    trial.take(frame.time_s(), held);
    return off_home(trial);
  };
  const ScaleSource cause = find_cause(run, candidates, fault_with);
  if (cause.type != ScaleSource::Type::node || is_above[cause.index] ||
      run.facts.moves_geometry(cause.index)) {
    return {cause};
  }
  // A control's own pivot does not matter: a constraint that copies its scale applies it about another.
  std::erase_if(candidates, [&](ScaleSource source) { return !copies_scale(rig, source, cause.index); });
  return {candidates.empty() ? cause : find_cause(run, candidates, fault_with)};
}

bool scales_a_collider(const RigFacts& facts, const Figure& figure, ScaleSource source) {
  return source.type == ScaleSource::Type::node &&
         std::ranges::any_of(figure.collider_nodes,
                             [&](NodeId node) { return is_within(facts.rig(), node, source.index); });
}

double share_scaled_by(const ClipRun& run, Frame& frame, const Figure& figure, ScaleSource source) {
  const Rig& rig = run.rig;
  if (source.type == ScaleSource::Type::deformer || source.type == ScaleSource::Type::morph) return 1;
  std::vector<bool> is_under(rig.nodes.size());
  if (source.type == ScaleSource::Type::node) {
    is_under[source.index] = true;
  } else {
    for (const NodeId node : rig.constraints[source.index].nodes) is_under[node] = true;
  }
  mark_descendants(rig, is_under);
  return share_of_area(frame, figure, is_under);
}

}  // namespace riglint
