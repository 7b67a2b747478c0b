#pragma once

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// Poses a rig at any time of one clip. No pose depends on an earlier call, so threads can share a player.
class Player {
 public:
  /// With no clip, plays the rest pose.
  Player(const Rig& rig, const Clip* clip) : rig_(rig), clip_(clip) {}

  /// The one operation behind every check: keys and layers, node deformers, constraints, then world passes,
  /// with the sources in `held` kept at rest.
  void pose(double time_s, const Held& held, Pose& out) const;
  [[nodiscard]] Pose pose(double time_s, const Held& held = Held::nothing()) const;

  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const Clip* clip() const { return clip_; }

 private:
  const Rig& rig_;
  const Clip* clip_;
};

}  // namespace riglint
