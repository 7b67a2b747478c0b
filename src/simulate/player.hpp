#pragma once

#include <memory>

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

struct Baked;

/// Poses a rig at any time of one clip. No pose depends on an earlier call, so threads can share a player.
class Player {
 public:
  /// With no clip, plays the rest pose. Deformers that have state are played through the clip here, once.
  Player(const Rig& rig, const Clip* clip);

  /// The one operation behind every check: keys and layers, node deformers, constraints, springs, then world
  /// passes, with the sources in `held` kept at rest.
  void pose(double time_s, const Held& held, Pose& out) const;
  [[nodiscard]] Pose pose(double time_s, const Held& held = Held::nothing()) const;

  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const Clip* clip() const { return clip_; }

 private:
  const Rig& rig_;
  const Clip* clip_;
  std::shared_ptr<const Baked> baked_;  // null where no deformer has state
};

}  // namespace riglint
