// An engine's scene says what a model file cannot: which node the physics moves, and which shapes it stands
// on. Readers record only those facts. `measure/` decides who stands on what.
#pragma once

#include <cstdint>
#include <vector>

#include "math/affine.hpp"

namespace riglint {

/// On the node that the physics moves.
struct PhysicsBody {
  enum class Kind : std::uint8_t {
    character,  // the game moves it, and it collides on its way
    dynamic,
    kinematic,  // it goes where it is put
  };
  Kind kind = Kind::character;
  double gravity = 0;  // in units a second squared; 0 where nothing pulls it down
};

/// A solid shape that is switched on, in its node's space. It belongs to the nearest body at or above that
/// node. Triggers and areas hold nothing up, and are left out.
struct Collider {
  enum class Shape : std::uint8_t { box, ball, capsule, cylinder, hull };
  Shape shape = Shape::box;
  Vec3 centre{0.0};
  Vec3 half_size{0.0};       // of its bounding box, caps included; z is 0 in 2D
  int long_axis = 1;         // of a capsule or cylinder
  std::vector<Vec3> points;  // of a hull, from `centre`
};

}  // namespace riglint
