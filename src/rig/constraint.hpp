#pragma once

#include <string>
#include <vector>

#include "rig/node.hpp"

namespace riglint {

/// A stage that moves nodes after their keys. Constraints run in the order of `Rig::constraints`.
struct Constraint {
  std::string name;
  std::vector<NodeId> nodes;  // those it moves
  bool can_scale = false;     // whether any clip could make it change their scale
};

}  // namespace riglint
