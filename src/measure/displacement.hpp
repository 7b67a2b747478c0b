// An angle or a ratio does not say whether a fault can be seen. Displacement does: the farthest that any
// drawn vertex lies from its place in another pose, as a share of its figure's height.
#pragma once

#include <optional>

#include "measure/snapshot.hpp"

namespace riglint {

struct Displacement {
  double share_of_height = 0;
  NodeId node = no_id;  // that moves the farthest vertex most
};

/// Between two poses of one rig, over one figure. A vertex counts if both draw its part, and either shows it.
Displacement displacement(Snapshot& a, Snapshot& b, const Figure& figure);

/// The largest over all figures but scenery. Nothing where the rig has no mesh.
std::optional<Displacement> displacement(Snapshot& a, Snapshot& b);

}  // namespace riglint
