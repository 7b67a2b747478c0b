// A declared contact gives a firmer verdict than an inferred one. `riglint init` offers those that the rig's
// soles suggest.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace riglint {

/// Where the rig stands on the floor, in its rest pose or failing that in a clip: one point for each of the
/// few nodes that carry most of its lowest vertices.
std::vector<NodePoint> suggest_contacts(const Rig& rig);

}  // namespace riglint
