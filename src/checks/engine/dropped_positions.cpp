#include "checks/engine/dropped_positions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "measure/frame.hpp"

namespace riglint {
namespace {

bool changes_in_time(const Curve& curve) {
  constexpr double noise_share = 1e-4;
  double size = 0;
  double change = 0;
  for (std::size_t i = 0; i < curve.values.size(); ++i) {
    size = std::max<double>(size, std::abs(curve.values[i]));
    change = std::max<double>(change, std::abs(curve.values[i] - curve.values[i % curve.width]));
  }
  return change > noise_share * size;
}

/// The file's rules, but for the positions that the engine drops. One that the clip only holds is left in: it
/// is the length of a bone of the figure that the clip was made on, which retargeting is meant to replace.
PoseRules without_moving_positions(const ClipRun& run) {
  const PoseRules engine = rules_of(run.facts.engine(), run.rig);
  if (run.clip == nullptr || !engine.loses_position_keys) return {};
  std::vector<bool> lost(run.rig.nodes.size());
  const auto mark = [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      if (track.property == Property::translation && engine.drops_position_keys(track.target) &&
          changes_in_time(track.curve)) {
        lost[track.target] = true;
      }
    }
  };
  mark(run.clip->tracks);
  for (const Layer& layer : run.clip->layers) mark(layer.tracks);
  if (std::ranges::count(lost, true) == 0) return {};
  return {.loses_position_keys = std::make_shared<const std::vector<bool>>(std::move(lost))};
}

/// Of the bones that lose their keys and move vertices, the one that is keyed farthest from its rest.
NodeId most_shifted(const ClipRun& run, const PoseRules& rules, const Pose& pose, NodeId otherwise) {
  std::pair farthest(0.0, otherwise);
  for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
    if (!rules.drops_position_keys(id) || !run.facts.moves_geometry(id)) continue;
    const Node& node = run.rig.nodes[id];
    Vec3 shift = pose.values.nodes[id].translation - node.rest.translation;
    if (node.parent != no_id) shift = pose.drawn(node.parent).linear * shift;
    if (glm::length(shift) > farthest.first) farthest = {glm::length(shift), id};
  }
  return farthest.second;
}

}  // namespace

DroppedPositions::DroppedPositions(const ClipRun& run, double limit_share)
    : run_(run), limit_share_(limit_share), rules_(without_moving_positions(run)) {
  if (rules_.loses_position_keys) gap_.emplace(run, rules_);
}

double DroppedPositions::observe(Frame& frame) {
  if (!gap_) return 0;
  const Displacement gap = gap_->from(frame.played(), frame.time_s(), run_.as_played());
  if (gap.share_of_height > limit_share_) add_frame(frames_, frame.number());
  if (gap.share_of_height > worst_.share_of_height) {
    worst_ = gap;
    worst_index_ = frame.index();
  }
  return gap.share_of_height;
}

std::optional<Finding> DroppedPositions::finish() {
  if (frames_.empty() || worst_.node == no_id) return std::nullopt;
  const Pose pose = run_.player.pose(run_.timeline.time_s(worst_index_), run_.as_played());
  const NodeId cause = most_shifted(run_, rules_, pose, worst_.node);
  Finding finding = new_finding(run_, "position-dropped", {ScaleSource::Type::node, cause}, worst_.node);
  finding.severity = Severity::warning;
  finding.frames = std::move(frames_);
  finding.worst_frame = run_.timeline.frame(worst_index_);
  finding.value = worst_.share_of_height;
  finding.displacement = worst_.share_of_height;
  finding.limit = limit_share_;
  finding.unit = "share";
  finding.headline = fmt::format("{} discards the position keys of {}, which misplaces {}",
                                 engine_title(run_.facts.engine()), finding.cause, finding.node);
  add_frame_detail(finding, finding.worst_frame);
  set_remedies(finding, run_.rig,
               {{Remedy::Kind::import_as_generic, finding.cause}, {Remedy::Kind::waive, finding.cause}});
  return finding;
}

SecondPose pose_without_positions(const ClipRun& run, const Finding& /*finding*/) {
  return {fmt::format("In {}", engine_title(run.facts.engine())),
          [&run, player = run.player.with(without_moving_positions(run))](double time_s, Snapshot& out) {
            out.take(player.pose(time_s, run.as_played()));
          }};
}

}  // namespace riglint
