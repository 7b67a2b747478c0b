#include "measure/travel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "measure/floor.hpp"

namespace riglint {
namespace {

/// Baked keys are rounded. As a share of the height, or of a unit axis, less than this is no movement.
constexpr double rounding_share = 0.001;
/// Less than these is a sway that fails to close, and no way to get anywhere.
constexpr double least_climb_share = 0.1;
constexpr double least_turn_deg = 15;

bool builds_up(double at_middle, double at_end) {
  constexpr double least_share = 0.2;
  return at_middle / at_end > least_share && at_middle / at_end < 1 - least_share;
}

/// Hips and IK feet may each travel by themselves under a still armature. The one in the middle, by distance,
/// speaks for them, so that a single stray limb is not taken for travel.
NodeId middle_branch(const RigFacts& facts, const Figure& figure, NodeId common, const ClipEnds& ends) {
  std::set<NodeId> seen;
  std::vector<std::pair<double, NodeId>> branches;
  for (NodeId node : figure.nodes) {
    for (; node != common && seen.insert(node).second; node = facts.rig().nodes[node].parent) {
      if (facts.rig().nodes[node].parent != common) continue;
      const double moved =
          glm::distance(ends.first.nodes[node].world.translation, ends.last.nodes[node].world.translation);
      branches.emplace_back(std::isfinite(moved) ? moved : 0, node);
    }
  }
  std::ranges::sort(branches);
  return branches.empty() ? no_id : branches[(branches.size() - 1) / 2].second;
}

}  // namespace

NodeId common_ancestor(const RigFacts& facts, const Figure& figure) {
  const std::vector<Node>& nodes = facts.rig().nodes;
  NodeId common = figure.nodes.front();
  for (NodeId other : figure.nodes) {
    if (std::ranges::binary_search(figure.nodes, nodes[other].parent)) continue;
    while (common != other && common != no_id && other != no_id) {
      NodeId& deeper = facts.depth(common) > facts.depth(other) ? common : other;
      deeper = nodes[deeper].parent;
    }
    if (common != other) return no_id;
  }
  return common;
}

ClipEnds::ClipEnds(const ClipRun& run)
    : first(run.player.pose(run.timeline.time_s(0))),
      middle(run.player.pose(run.timeline.time_s(run.timeline.size() / 2))),
      last(run.player.pose(run.timeline.time_s(run.timeline.size() - 1))) {}

double yaw_rad(const NodePose& from, const NodePose& to, const Vec3& up) {
  const Quat turn = quat_from_rotation(to.turn * glm::transpose(from.turn));
  return std::remainder(2 * std::atan2(glm::dot(Vec3{turn.x, turn.y, turn.z}, up), turn.w),
                        2 * std::numbers::pi);
}

bool differs_locally(const RigFacts& facts, NodeId node, const Pose& a, const Pose& b, double height) {
  const NodeId parent = facts.rig().nodes[node].parent;
  const Vec3 move = b.values.nodes[node].translation - a.values.nodes[node].translation;
  const Vec3 move_in_world = parent == no_id ? move : a.nodes[parent].world.linear * move;
  return glm::length(move_in_world) > rounding_share * height ||
         largest(column_lengths(b.nodes[node].local_turn - a.nodes[node].local_turn)) > rounding_share ||
         is_off_rest(b.values.nodes[node].scale, a.values.nodes[node].scale);
}

Travel::Travel(const RigFacts& facts, const Figure& figure, const ClipEnds& ends) : up_(facts.rig().up) {
  if (figure.nodes.empty()) return;
  const auto move_of = [&](NodeId node, const Pose& pose) {
    return pose.nodes[node].world.translation - ends.first.nodes[node].world.translation;
  };
  const auto moves = [&](NodeId node) {
    return glm::length(move_of(node, ends.last)) > rounding_share * figure.height;
  };
  const NodeId common = common_ancestor(facts, figure);
  // A prop that only spins has no way to walk round a corner. Its turn is its animation.
  const bool has_limbs = std::ranges::any_of(figure.nodes, [&](NodeId node) {
    return node != common && differs_locally(facts, node, ends.first, ends.middle, figure.height);
  });
  const auto turns_away = [&](NodeId node) {
    const auto turn_deg = [&](const Pose& pose) {
      return std::abs(to_degrees(yaw_rad(ends.first.nodes[node], pose.nodes[node], up_)));
    };
    return has_limbs && facts.rig().dimensions == 3 && turn_deg(ends.last) >= least_turn_deg &&
           builds_up(turn_deg(ends.middle), turn_deg(ends.last));
  };

  for (NodeId node = common; node != no_id; node = facts.rig().nodes[node].parent) {
    const bool is_shifted =
        ends.first.values.nodes[node].translation != ends.last.values.nodes[node].translation;
    if ((is_shifted && moves(node)) || turns_away(node)) root_ = node;
  }
  if (root_ == no_id && !std::ranges::binary_search(figure.nodes, common)) {
    const NodeId branch = middle_branch(facts, figure, common, ends);
    if (branch != no_id && moves(branch)) root_ = branch;
  }
  if (root_ == no_id) return;

  start_ = ends.first.nodes[root_];
  const double rise = glm::dot(move_of(root_, ends.last), up_);
  climbs_ = std::abs(rise) >= least_climb_share * figure.height &&
            builds_up(glm::dot(move_of(root_, ends.middle), up_), rise);
  turns_ = turns_away(root_);
}

Affine Travel::up_to(const Pose& pose) const {
  if (root_ == no_id) return {};
  const NodePose& now = pose.nodes[root_];
  const Vec3 move = now.world.translation - start_.world.translation;
  const double turn_rad = turns_ ? yaw_rad(start_, now, up_) : 0;
  Affine travel = about(start_.world.translation,
                        rotation_from_quat(Quat(std::cos(turn_rad / 2), std::sin(turn_rad / 2) * up_)));
  travel.translation += climbs_ ? move : along_floor(move, up_);
  return travel;
}

}  // namespace riglint
