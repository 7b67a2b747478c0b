#include "simulate/player.hpp"

#include <cmath>
#include <utility>

#include "simulate/stages.hpp"

namespace riglint {
namespace {

/// When the drawing on screen was made. The last frame is always a drawing, so that a loop closes.
double drawing_time_s(const Clip& clip, double time_s) {
  constexpr double rounding_frames = 1e-6;
  if (clip.step == 1 || time_s * clip.fps + rounding_frames >= clip.end_s * clip.fps) return time_s;
  const double first = std::round(clip.start_s * clip.fps);
  const double drawing = std::floor((time_s * clip.fps - first + rounding_frames) / clip.step);
  return (first + drawing * clip.step) / clip.fps;
}

}  // namespace

Player::Player(const Rig& rig, const Clip* clip, PoseRules rules)
    : rig_(rig), clip_(clip), rules_(std::move(rules)) {
  if (clip != nullptr && needs_baking(rig, *clip)) baked_ = std::make_shared<const Baked>(bake(rig, *clip));
}

Player Player::with(PoseRules rules) const {
  Player other = *this;
  other.rules_ = std::move(rules);
  return other;
}

void Player::pose(double time_s, const FrozenScales& frozen, Pose& out) const {
  if (clip_ != nullptr) time_s = drawing_time_s(*clip_, time_s);
  run_stages({rig_, clip_, baked_.get(), time_s, frozen, rules_}, out);
}

Pose Player::pose(double time_s, const FrozenScales& frozen) const {
  Pose out;
  pose(time_s, frozen, out);
  return out;
}

}  // namespace riglint
