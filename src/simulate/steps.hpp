// A game draws between frames, and there a stepped key and a smooth one part ways. Whatever must hold at any
// frame rate is therefore also looked at on both sides of each step.
#pragma once

#include <vector>

#include "rig/clip.hpp"

namespace riglint {

/// A change of value that takes no time, or too little to be drawn.
struct Step {
  double before_s = 0;  // the last moment of the old value
  double after_s = 0;   // the first of the new
  bool operator==(const Step&) const = default;
};

/// Whether a curve's value leaps as it comes to this key.
bool steps_at(const Curve& curve, std::size_t key);

/// The last moment before this one that the clip can tell from it.
double just_before_s(const Clip& clip, double time_s);

/// All those within the clip, in order.
std::vector<Step> find_steps(const Clip& clip);

}  // namespace riglint
