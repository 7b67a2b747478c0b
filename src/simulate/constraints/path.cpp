#include <algorithm>

#include "simulate/constraints/posed_spline.hpp"
#include "simulate/constraints/solvers.hpp"
#include "support/thread_scratch.hpp"

namespace riglint {
namespace {

using namespace planar;
using PathRule = PathConstraint;

const Spline* shown_spline(const PathRule& path, const Pose& pose) {
  const auto found = std::ranges::find_if(*path.splines, [&](const Spline& spline) {
    return spline.part.shown_by == no_id ||
           pose.values.parameters[spline.part.shown_by] == spline.part.shown_at;
  });
  return found == path.splines->end() ? nullptr : &*found;
}

/// Walks a constraint's nodes along a spline, one after another.
class PathLayout {
 public:
  PathLayout(const PathRule& path, const Spline& spline, const PosedSpline& posed, ConstraintStage& stage)
      : path_(path),
        posed_(posed),
        stage_(stage),
        turn_offset_deg_(path.turn_offset_deg * handedness(stage.world(spline.part.node).axes)),
        distance_(first_distance(spline)),
        sample_(posed.at(distance_)),
        head_(sample_.point) {
    // Along tangents, no gap follows the last node.
    const std::size_t gaps = stage.constraint().nodes.size() - (path.turn == PathRule::Turn::tangent ? 1 : 0);
    for (std::size_t i = 0; i < gaps; ++i) summed_lengths_ += world_length(i);
  }

  void place_node(std::size_t i) {
    const NodeId id = stage_.constraint().nodes[i];
    const double length = world_length(i);
    const double gap = gap_after(i);
    const PosedSpline::Sample next = posed_.at(distance_ += gap);
    const Vec2 span = next.point - head_;
    const double mix = stage_.setting(PathRule::mix_rotation);

    Frame frame = stage_.world(id);
    frame.origin +=
        (head_ - frame.origin) * Vec2{stage_.setting(PathRule::mix_x), stage_.setting(PathRule::mix_y)};
    if (path_.turn == PathRule::Turn::chain_scale && length != 0 && stage_.may_scale()) {
      frame.axes[0] *= std::lerp(1.0, glm::length(span) / length, mix);
    }
    const double heading_deg =
        angle_deg(path_.turn == PathRule::Turn::tangent ? sample_.heading : (gap == 0 ? next.heading : span));
    if (mix > 0) {
      frame.axes =
          turn(mix * wrap_deg(heading_deg + turn_offset_deg_ - angle_deg(frame.axes[0]))) * frame.axes;
    }
    stage_.set_world(id, frame);

    sample_ = next;
    head_ = next.point;
    // A rigid chain starts each node at the tip of the last, even off the spline.
    if (path_.turn == PathRule::Turn::chain && turn_offset_deg_ == 0 && mix > 0) {
      head_ += mix * (length * direction(heading_deg) - span);
    }
  }

 private:
  [[nodiscard]] double first_distance(const Spline& spline) const {
    const double position = stage_.setting(PathRule::position);
    if (path_.position_is_share) return position * posed_.length();
    if (!path_.position_follows_length || spline.stored_lengths.empty()) return position;
    const double stored = spline.stored_lengths.back();
    return stored > 0 ? position * posed_.length() / stored : position;
  }

  [[nodiscard]] double world_scale(std::size_t i) const {
    return glm::length(stage_.world(stage_.constraint().nodes[i]).axes[0]);
  }
  [[nodiscard]] double world_length(std::size_t i) const {
    return world_scale(i) * stage_.constraint().lengths[i];
  }

  [[nodiscard]] double gap_after(std::size_t i) const {
    const double spacing = stage_.setting(PathRule::spacing);
    const double length = stage_.constraint().lengths[i];
    if (path_.spacing_mode == PathRule::Spacing::share) return posed_.length() * spacing;
    if (path_.spacing_mode == PathRule::Spacing::proportional) {
      return summed_lengths_ > 0 ? posed_.length() * spacing * world_length(i) / summed_lengths_ : 0;
    }
    if (length == 0) return path_.packs_lengthless_nodes ? 0 : spacing;
    return world_scale(i) * (path_.spacing_mode == PathRule::Spacing::length ? length + spacing : spacing);
  }

  const PathRule& path_;
  const PosedSpline& posed_;
  ConstraintStage& stage_;
  double turn_offset_deg_;
  double summed_lengths_ = 0;
  double distance_;
  PosedSpline::Sample sample_;  // at `distance_`
  Vec2 head_;                   // where the next node starts
};

}  // namespace

void solve(const PathConstraint& path, ConstraintStage& stage) {
  if (stage.setting(PathRule::mix_rotation) == 0 && stage.setting(PathRule::mix_x) == 0 &&
      stage.setting(PathRule::mix_y) == 0) {
    return;
  }
  const Spline* spline = shown_spline(path, stage.pose());
  if (spline == nullptr) return;
  auto& posed = thread_scratch<PosedSpline>();
  posed.place(*spline, stage.pose());
  PathLayout layout(path, *spline, posed, stage);
  for (std::size_t i = 0; i < stage.constraint().nodes.size(); ++i) layout.place_node(i);
}

}  // namespace riglint
