#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "rig/node.hpp"

namespace riglint {

/// A squash by `amount` along an axis. It scales the other axis by 1/amount^exponent in 2D, and the other two
/// by 1/amount^(exponent/2) in 3D.
struct Deformer {
  enum class Stage : std::uint8_t {
    node,   // multiplied into the node's scale, where children inherit it
    world,  // one pass over the finished vertices
  };

  std::string name;
  int line = 0;
  Stage stage = Stage::world;
  /// The node that is scaled. For a world pass, the top of what it moves, or none for the whole rig.
  NodeId node = no_id;
  /// A unit vector: in world space for a world pass, else one of the node's own axes.
  Vec3 axis{0, 1, 0};
  double exponent = 1;
  ParameterId amount = no_id;
  NodePoint pivot;
  std::optional<NodePoint> contact;  // a point that the squash must not move
};

}  // namespace riglint
