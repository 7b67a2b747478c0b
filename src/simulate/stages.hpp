// A pose is made in stages, from keys to final passes. They stand apart from `Player`, so that baking a
// deformer can run the earlier ones alone.
#pragma once

#include "simulate/baked.hpp"
#include "simulate/pose.hpp"
#include "simulate/pose_rules.hpp"

namespace riglint {

/// One moment of a clip, and what is kept at rest in it.
struct Moment {
  const Rig& rig;
  const Clip* clip;    // null for the rest pose
  const Baked* baked;  // a deformer with state does nothing unless it is in here
  double time_s;
  const FrozenScales& frozen;
  PoseRules rules{};

  [[nodiscard]] bool plays(std::uint32_t deformer) const {
    return runs_in(rig.deformers[deformer], clip) && !frozen.holds({ScaleSource::Type::deformer, deformer});
  }
};

/// Keys and layers, node deformers, constraints, springs, then world passes. The time is taken as it is, even
/// in a clip on twos.
void run_stages(const Moment& moment, Pose& out);

}  // namespace riglint
