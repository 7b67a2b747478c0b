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

/// A fall that ends this near has reached the floor. It is looser than touching, and a share of the body's
/// own height, because the true contact often lies between two drawings.
constexpr double landing_reach_share = 0.05;

inline bool lands_on_floor(const Rig& rig, double level, double body_height) {
  return std::abs(level - rig.floor_height) <= landing_reach_share * body_height;
}

}  // namespace riglint
