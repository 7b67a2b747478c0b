// A clip as an animator reads it: drawings, the bodies in them, and each body's path, landings and take-offs.
// Each is worked out once, for the first check that asks. `ClipRun::motion` gives it.
#pragma once

#include <vector>

#include "measure/motion/landings.hpp"
#include "support/lazy.hpp"

namespace riglint {

struct BodyMotion {
  BodyPath path;
  std::vector<Landing> landings;
  std::vector<TakeOff> take_offs;
};

class ClipMotion {
 public:
  explicit ClipMotion(const ClipRun& run) : drawings(run), unsmeared(run.smears_and({})), run_(run) {}

  const Drawings drawings;
  /// Shape is read with these held: a smear stands for motion, and keeps no volume, line or footing.
  const FrozenScales unsmeared;

  [[nodiscard]] const Bodies& bodies() const {
    return bodies_.get([&] { return Bodies(run_, drawings); });
  }
  /// One for each of `bodies().tops()`.
  [[nodiscard]] const std::vector<BodyMotion>& body_motions() const;

 private:
  const ClipRun& run_;
  Lazy<Bodies> bodies_;
  Lazy<std::vector<BodyMotion>> body_motions_;
};

}  // namespace riglint
