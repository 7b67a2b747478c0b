// One operation poses everything: a time, and the scale sources to hold at rest. That gives the played pose,
// the pose at rest scale, and each trial in the search for a cause.
#pragma once

#include <memory>

#include "rig/rig.hpp"
#include "simulate/pose.hpp"
#include "simulate/pose_rules.hpp"

namespace riglint {

struct Baked;

/// Poses a rig at any time of one clip. No pose depends on an earlier call, so threads can share a player.
class Player {
 public:
  /// With no clip, plays the rest pose. Deformers that have state are played through the clip here, once.
  /// That is done by the file's own rules, so that two players differ only in how transforms compose.
  Player(const Rig& rig, const Clip* clip, PoseRules rules = {});

  /// The same clip by other rules, with nothing played through again.
  [[nodiscard]] Player with(PoseRules rules) const;

  /// The one operation behind every check: keys and layers, node deformers, constraints, springs, then world
  /// passes, with the sources in `frozen` kept at rest.
  void pose(double time_s, const FrozenScales& frozen, Pose& out) const;
  [[nodiscard]] Pose pose(double time_s, const FrozenScales& frozen = FrozenScales::nothing()) const;

  [[nodiscard]] const Clip* clip() const { return clip_; }

 private:
  const Rig& rig_;
  const Clip* clip_;
  PoseRules rules_;
  std::shared_ptr<const Baked> baked_;  // null where no deformer has state
};

}  // namespace riglint
