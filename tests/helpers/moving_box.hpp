// A box 1 wide and 1 high that stands on its origin, for tests of motion. Clips are at 30 frames a second.
#pragma once

#include <optional>

#include "helpers/rig_builder.hpp"
#include "measure/motion/clip_motion.hpp"

namespace riglint {

inline RigBuilder moving_box() { return RigBuilder{}.bone("box").box(-0.5, 0, 0.5, 1).clip("move"); }

/// It falls 3 heights in 10 frames, which is 9 a second, and then lies there.
inline RigBuilder falling_box() {
  return moving_box().key_position("box", {{0, 0, 3}, {10, 0, 0}, {30, 0, 0}});
}

/// A rig's first clip, with all that its run refers to.
struct PlayedClip {
  explicit PlayedClip(const RigBuilder& builder) : rig(builder.build()) {}

  Rig rig;
  RigFacts facts{rig};
  ThreadPool pool{1};
  ClipRun run{facts, 0, std::nullopt, pool};
};

}  // namespace riglint
