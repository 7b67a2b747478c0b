#pragma once

#include <span>

#include "simulate/skinning.hpp"

namespace riglint {

/// The parts of a scene that a clip's scale has nothing to do with. Measured along with the rest, they would
/// water down a change of size, and keep the floor for a body that has left it.
struct Bystanders {
  /// Parts of other objects, such as a floor mesh or a second character. An object is a top-level node with
  /// all below it.
  PartSet apart;
  /// Those, and rigid parts of the same object that no scale reaches, such as a shadow. Empty if it adds
  /// none.
  PartSet unreached;
};

Bystanders find_bystanders(const Rig& rig, std::span<const ScaleSource> sources);

}  // namespace riglint
