#include "repair/footing.hpp"

#include <algorithm>
#include <cmath>

#include "measure/anchors.hpp"
#include "measure/floor.hpp"

namespace riglint {
namespace {

void note_shift(PointShift& largest, double share_of_height, const Frame& frame, std::string_view name) {
  if (share_of_height > largest.share_of_height) {
    largest = {share_of_height, frame.number(), std::string(name)};
  }
}

/// A repair adds no part, but may change their order, and hang them on new leaves.
const Figure* same_figure(const Figure& figure, const RigFacts& after, std::span<const NodeId> new_node_of) {
  return figure.nodes.empty() ? nullptr : after.figures().of(new_node_of[figure.nodes.front()]);
}

double height_above_floor(Snapshot& posed, const Figure& figure, double floor_level) {
  const PosedMesh& mesh = posed.mesh(figure.parts);
  return mesh.empty() ? HUGE_VAL : mesh.lowest(posed.facts().rig().up) - floor_level;
}

}  // namespace

FootingShifts footing_shifts(const RigFacts& before, const RigFacts& after,
                             std::span<const NodeId> new_node_of, std::size_t clip, std::optional<double> fps,
                             ThreadPool& pool) {
  const Rig& rig = before.rig();
  const ClipRun run(before, clip, fps, pool);
  std::vector<std::unique_ptr<Anchor>> anchors = find_anchors(run);
  std::erase_if(anchors, [](const auto& anchor) { return anchor->point.node == no_id; });
  const Player player(after.rig(), &after.rig().clips[clip]);
  Snapshot repaired(after, player);
  Frame frame(run);
  FootingShifts shifts;
  for (std::size_t index = 0; index < run.timeline.size(); ++index) {
    frame.seek(index);
    repaired.take(frame.time_s(), Held::nothing());
    const auto move_of = [&](const NodePoint& point) {
      return repaired.pose().drawn(NodePoint{new_node_of[point.node], point.offset}) -
             frame.pose().drawn(point);
    };
    for (NodeId node = 0; node < rig.nodes.size(); ++node) {
      note_shift(shifts.joint, glm::length(move_of({node})) / before.height(), frame, rig.nodes[node].name);
    }
    for (const auto& anchor : anchors) {
      if (!anchor->holds_on(frame)) continue;
      const Anchor::Gap gap = anchor->gap(frame);
      const Vec3 move = move_of(anchor->point);
      const Vec3 at = gap.at + (anchor->is_on_a_floor() ? rig.up * glm::dot(move, rig.up) : move);
      note_shift(shifts.contact, (glm::distance(at, gap.home) - std::abs(gap.offset)) / anchor->height, frame,
                 anchor->name);
    }
    for (const Figure& figure : before.figures().all) {
      const Figure* same = same_figure(figure, after, new_node_of);
      if (figure.is_scenery || same == nullptr) continue;
      const double old_gap = std::abs(height_above_floor(frame.played(), figure, figure.floor_level));
      if (old_gap > touching_share * figure.height) continue;
      const double new_gap = std::abs(height_above_floor(repaired, *same, figure.floor_level));
      note_shift(shifts.contact, (new_gap - old_gap) / figure.height, frame, "the lowest vertex");
    }
  }
  return shifts;
}

}  // namespace riglint
