// A death or a fall is an action with a result, and what it leaves behind is meant. It is told from a duck or
// a jump by where its figure ends.
#pragma once

#include "measure/snapshot.hpp"

namespace riglint {

/// A pose this far from another, as a share of the height, is another pose. A sway or a lean stays below it.
constexpr double another_pose_share = 0.25;

/// Leaving aside travel along the floor. Give both at rest scale. `scratch` is overwritten.
bool is_another_pose(Snapshot& began, Snapshot& ended, const Figure& figure, Snapshot& scratch);

}  // namespace riglint
