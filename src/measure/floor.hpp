// A figure stands on the ground, a plane across the up axis. `ground_under` alone says where that is, and
// each figure keeps the answer. Nothing in a file says what touches it, so that is read from how near a point
// comes, as a share of the height. In an engine's scene the floor is where a collider stands: see
// standing.hpp.
#pragma once

#include <algorithm>
#include <cmath>

#include "measure/box.hpp"
#include "measure/rig_facts.hpp"

namespace riglint {

/// A point this near touches the floor: soles are modelled a hair above or below it.
constexpr double touching_share = 0.01;

/// A figure whose lowest point at rest is this near stands on the floor, and that point's level is its own
/// floor. Sprites have transparent margins, which put them 1% to 5% below it.
constexpr double standing_share = 0.1;

/// Whether one level is the ground for all of the rig.
inline bool has_one_ground(const Rig& rig) { return rig.states_floor || !rig.is_engine_scene(); }

/// The level of the ground under what rests in this box, or with an empty one, under the rig as a whole.
inline double ground_under(const Rig& rig, const Box& box = {}) {
  return has_one_ground(rig) || box.empty() ? rig.floor_height : box.bottom(rig.up);
}

/// From a figure's own floor to its ground, in order.
struct FloorBand {
  double low;
  double high;
};

inline FloorBand floor_band(const Figure& figure) {
  return {std::min(figure.floor_level, figure.ground_level),
          std::max(figure.floor_level, figure.ground_level)};
}

/// That of the node's figure, or with none, the rig's.
inline double ground_at(const RigFacts& facts, NodeId node) {
  const Figure* figure = facts.figures().of(node);
  return figure != nullptr ? figure->ground_level : ground_under(facts.rig());
}

/// A move, less its rise or fall.
inline Vec3 along_floor(const Vec3& move, const Vec3& up) { return move - glm::dot(move, up) * up; }

/// That of the node's figure, or with none, the rig's.
inline double height_at(const RigFacts& facts, NodeId node) {
  const Figure* figure = facts.figures().of(node);
  return figure != nullptr ? figure->height : facts.height();
}

/// Whether a point of this node touches its ground.
inline bool is_on_floor(const RigFacts& facts, NodeId node, const Vec3& point) {
  return std::abs(glm::dot(point, facts.rig().up) - ground_at(facts, node)) <=
         touching_share * height_at(facts, node);
}

/// A fall that ends this near has reached the floor. It is looser than touching, and a share of the body's
/// own height, because the true contact often lies between two drawings.
constexpr double landing_reach_share = 0.05;

/// For the node's figure. NaN where it has no floor, which nothing is near.
inline double level_to_land_on(const RigFacts& facts, NodeId node) {
  if (has_one_ground(facts.rig())) return ground_at(facts, node);
  const Figure* figure = facts.figures().of(node);
  return figure != nullptr && figure->has_floor ? figure->floor_level : std::nan("");
}

inline bool lands_on_floor(double level, double ground_level, double body_height) {
  return std::abs(level - ground_level) <= landing_reach_share * body_height;
}

}  // namespace riglint
