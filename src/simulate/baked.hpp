// Springs, and stretches that follow motion, depend on earlier frames. Playing each clip through once, and
// keeping the results, lets any time be posed by itself and on any thread.
#pragma once

#include <cstdint>
#include <vector>

#include "simulate/pose.hpp"

namespace riglint {

/// What motion makes of one deformer on one drawing, at full strength.
struct Drive {
  Vec3 velocity{0.0};
  Vec3 axis{0, 1, 0};
  double amount = 1;
  double landing_speed = 0;
  double lead = 0;  // a smear's: from the point that it follows to its leading edge, along `axis`
};

/// One spring through a clip: where its tip is, less where it would be without the spring.
struct SpringLags {
  std::uint32_t deformer = 0;
  std::vector<Vec3> lags;  // evenly spaced, from the clip's start to its end
};

/// All that depends on earlier frames, worked out once for a clip.
struct Baked {
  std::vector<double> drawings_s;
  std::vector<std::vector<Drive>> drives;  // by deformer, then by drawing; empty for one that has none
  std::vector<SpringLags> springs;         // parents first

  /// That of the drawing on screen at this time, if the deformer has one.
  [[nodiscard]] const Drive* drive_at(std::uint32_t deformer, double time_s) const;
};

/// Whether a deformer runs in a clip, or with none, in the rest pose.
bool runs_in(const Deformer& deformer, const Clip* clip);

/// Whether any deformer that has state runs in the clip.
bool needs_baking(const Rig& rig, const Clip& clip);

/// Plays the springs, then the stretches, then the smears, at the clip's own rate. Fails where that would
/// take too much memory.
Baked bake(const Rig& rig, const Clip& clip);

}  // namespace riglint
