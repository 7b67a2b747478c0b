// The floor is a plane across the up axis. Nothing in a file says what stands on it, so that is read from how
// near a point comes, as a share of the height.
#pragma once

#include <cmath>

#include "measure/rig_facts.hpp"

namespace riglint {

/// A point this near touches the floor: soles are modelled a hair above or below it.
constexpr double touching_share = 0.01;

/// A figure whose lowest point at rest is this near stands on the floor, and that point's level is its own
/// floor. Sprites have transparent margins, which put them 1% to 5% below it.
constexpr double standing_share = 0.1;

/// A move, less its rise or fall.
inline Vec3 along_floor(const Vec3& move, const Vec3& up) { return move - glm::dot(move, up) * up; }

/// That of the node's figure, or with none, the rig's.
inline double height_at(const RigFacts& facts, NodeId node) {
  const Figure* figure = facts.figures().of(node);
  return figure != nullptr ? figure->height : facts.height();
}

/// Whether a point of this node touches the rig's floor.
inline bool is_on_floor(const RigFacts& facts, NodeId node, const Vec3& point) {
  return std::abs(glm::dot(point, facts.rig().up) - facts.rig().floor_height) <=
         touching_share * height_at(facts, node);
}

/// A fall that ends this near has reached the floor. It is looser than touching, and a share of the body's
/// own height, because the true contact often lies between two drawings.
constexpr double landing_reach_share = 0.05;

inline bool lands_on_floor(const Rig& rig, double level, double body_height) {
  return std::abs(level - rig.floor_height) <= landing_reach_share * body_height;
}

}  // namespace riglint
