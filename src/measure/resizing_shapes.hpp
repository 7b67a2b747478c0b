// A shape key can squash or grow a figure just as a scale does. Such a shape moves most of the surface, and
// one stretch explains most of that movement. A blink moves too little, and a wing-beat is no stretch.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace riglint {

class RigFacts;

struct ResizingShape {
  ParameterId parameter = no_id;
  NodeId node = no_id;  // that moves most of its part
  /// The stretch that it adds for each unit of weight, in the node's space.
  Mat3 stretch_per_weight{0.0};
};

/// Among the shapes that a clip keys; by parameter.
std::vector<ResizingShape> find_resizing_shapes(const RigFacts& facts);

/// How a shape carries a point that lies on or near the surface, for each unit of weight, in the space of the
/// point's node.
Vec3 shift_per_weight(const RigFacts& facts, const ResizingShape& shape, const NodePoint& point);

}  // namespace riglint
