#include "measure/loops.hpp"

#include "measure/motion/path.hpp"

namespace riglint {
namespace {

/// How far a pose may be from another: a node's place as a share of the height, and its turn.
struct PoseTolerance {
  double share_of_height;
  double angle_deg;
};

/// Baked keys are rounded, so the ends of a loop are never quite equal.
constexpr PoseTolerance same_pose{0.002, 0.5};
/// A clip that never strays farther is a held pose, which says nothing about looping.
constexpr PoseTolerance still_pose{0.005, 1};

/// Whether translations or rotations move, and end as they began.
bool motion_closes(const ClipRun& run) {
  const double height = run.facts.height();
  const Pose first = run.player.pose(run.timeline.time_s(0), FrozenScales::everything());
  Pose pose;
  const auto is_away = [&](std::size_t index, const PoseTolerance& tolerance) {
    run.player.pose(run.timeline.time_s(index), FrozenScales::everything(), pose);
    for (std::size_t id = 0; id < pose.nodes.size(); ++id) {
      const NodePose& from = first.nodes[id];
      const NodePose& to = pose.nodes[id];
      if (glm::distance(from.world.translation, to.world.translation) > tolerance.share_of_height * height ||
          largest(column_lengths(to.turn - from.turn)) > to_radians(tolerance.angle_deg)) {
        return true;
      }
    }
    return false;
  };
  if (is_away(run.timeline.size() - 1, same_pose)) return false;
  for (std::size_t index = 1; index + 1 < run.timeline.size(); ++index) {
    if (is_away(index, still_pose)) return true;
  }
  return false;
}

}  // namespace

bool is_loop(const ClipRun& run) {
  if (run.all_that_moves_ != nullptr) return is_loop(*run.all_that_moves_);
  return run.is_loop_.get(
      [&] { return is_known_loop(*run.clip) || (!run.clip->loops.has_value() && motion_closes(run)); });
}

bool path_loops(const ClipRun& run, const BodyPath& path) {
  constexpr double same_share = 0.01;    // of its height: ends that were keyed by eye are this near
  constexpr double plain_squash = 0.05;  // no clip that plays once would begin and end so far from rest
  const std::vector<BodySample>& all = path.samples;
  if (all.size() < 4 || !run.clip->loops.value_or(true)) return false;
  const auto drop = [&](std::size_t from, std::size_t to) { return all[from].foot - all[to].foot; };
  const double same_level = same_share * path.height;
  const std::size_t last = all.size() - 1;
  const bool closes =
      std::abs(drop(0, last)) <= same_level && std::abs(all[0].stretch - all[last].stretch) <= same_share;
  const bool falls_at_seam = drop(0, 2) > same_level && std::abs(drop(last - 2, last)) > same_level;
  return closes && (run.clip->loops.has_value() || all[0].stretch < -plain_squash || falls_at_seam);
}

}  // namespace riglint
