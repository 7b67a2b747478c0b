// The floor is a plane across the up axis. Nothing in a file says what stands on it, so that is read from how
// near a point comes, as a share of the height.
#pragma once

#include <cmath>

#include "measure/rig_facts.hpp"

namespace riglint {

/// A point this near touches the floor: soles are modelled a hair above or below it.
constexpr double touching_share = 0.01;

/// `level` is a point's place along the up axis.
inline bool is_on_floor(const RigFacts& facts, double level) {
  return std::abs(level - facts.rig().floor_height) <= touching_share * facts.height();
}

}  // namespace riglint
