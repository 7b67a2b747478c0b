#include "checks/area/overshoot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/displacement.hpp"
#include "measure/frame.hpp"
#include "measure/overshoots.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

int nearest_frame(const Timeline& timeline, double time_s) {
  const double index = std::round((time_s - timeline.time_s(0)) * timeline.fps());
  return timeline.frame(
      static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(timeline.size() - 1))));
}

/// Whether a swing is brief, and small beside the move that leads into it or out of it.
bool is_lost_in_a_move(const ClipRun& run, const Overshoot& swing) {
  constexpr double longest_s = 0.1;
  constexpr double most_share = 0.25;
  const double length_s = swing.end_s - swing.start_s;
  if (length_s > longest_s) return false;
  const auto scale_at = [&](double time_s) { return run.player.pose(time_s).values.nodes[swing.node].scale; };
  const auto move_to = [&](double time_s) {
    return largest_size(share_of_rest(scale_at(time_s), scale_at(swing.start_s)) - 1.0, run.rig.dimensions);
  };
  return std::abs(swing.ratio - 1) <
         most_share * std::max(move_to(swing.start_s - length_s), move_to(swing.end_s + length_s));
}

Finding overshoot_finding(const ClipRun& run, std::span<const Overshoot> swings, double limit) {
  const Overshoot worst =
      std::ranges::max(swings, {}, [](const Overshoot& swing) { return std::abs(swing.ratio - 1); });
  const ScaleSource cause{ScaleSource::Type::node, worst.node};
  Finding finding = new_finding(run, "overshoot", cause, worst.node);
  for (const Overshoot& swing : swings) {
    finding.frames.push_back(
        {nearest_frame(run.timeline, swing.start_s), nearest_frame(run.timeline, swing.end_s)});
  }
  merge_frames(finding.frames);
  finding.worst_frame = nearest_frame(run.timeline, worst.peak_s);
  finding.value = worst.ratio;
  finding.limit = worst.ratio > 1 ? 1 + limit : 1 - limit;
  finding.unit = "ratio";
  finding.headline = fmt::format("the tangents swing the scale of {} by {}% between equal keys",
                                 finding.cause, rounded(100 * std::abs(worst.ratio - 1)));
  add_frame_detail(finding, finding.worst_frame);

  const Pose on_key = run.player.pose(worst.start_s);
  Snapshot played = run.snapshot();
  Snapshot steady = run.snapshot();
  played.take(worst.peak_s, FrozenScales::nothing());
  steady.take(worst.peak_s, FrozenScales::as_in(on_key.values, {cause}));
  if (const auto moved = displacement(played, steady)) finding.displacement = moved->share_of_height;
  mitigate(finding, by_sight(finding.displacement));
  const auto is_lost = [&](const Overshoot& swing) { return is_lost_in_a_move(run, swing); };
  if (run.rig.is_engine_scene() && std::ranges::all_of(swings, is_lost)) {
    mitigate(finding, {Severity::note, "that is lost in the fast move beside it"});
  }
  set_remedies(finding, run.rig,
               {{.kind = Remedy::Kind::flatten_tangents, .node = finding.cause, .frame = finding.worst_frame},
                {Remedy::Kind::waive, finding.cause}});
  return finding;
}

}  // namespace

std::vector<Finding> overshoot_findings(const ClipRun& run, double limit) {
  std::map<NodeId, std::vector<Overshoot>> by_node;
  for (const Overshoot& swing : find_overshoots(run, limit)) {
    if (run.facts.moves_geometry(swing.node)) by_node[swing.node].push_back(swing);
  }
  std::vector<Finding> found;
  found.reserve(by_node.size());
  for (const auto& [node, swings] : by_node) found.push_back(overshoot_finding(run, swings, limit));
  return found;
}

Gauge overshoot_gauge(const ClipRun& run, const Limits& limits, const Finding& finding) {
  std::vector<Overshoot> swings = find_overshoots(run, limits.at("overshoot"));
  std::erase_if(swings, [&](const Overshoot& swing) { return swing.node != finding.node_id; });
  return {"Swing of " + finding.node, [&run, swings](Frame& frame) {
            double widest = 1;
            const auto take = [&](double ratio) {
              if (std::abs(ratio - 1) > std::abs(widest - 1)) widest = ratio;
            };
            for (const Overshoot& swing : swings) {
              // A peak between two frames is told on the nearer.
              if (nearest_frame(run.timeline, swing.peak_s) == frame.number()) {
                take(swing.ratio);
              } else if (frame.time_s() > swing.start_s && frame.time_s() < swing.end_s) {
                const Vec3 share =
                    share_of_rest(frame.pose().values.nodes[swing.node].scale,
                                  run.player.pose(swing.start_s).values.nodes[swing.node].scale);
                for (int axis = 0; axis < run.rig.dimensions; ++axis) take(share[axis]);
              }
            }
            return widest;
          }};
}

}  // namespace riglint
