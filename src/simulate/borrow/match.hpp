// Exporters respell names, and rigs repeat them. So nodes are paired in rounds, from the exact name on the
// exact path down to the name alone, less its case and punctuation.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace riglint::borrow {

/// For each of the donor's nodes, the rig's node of that name, or `no_id`. No node is matched twice.
std::vector<NodeId> match_nodes(const Rig& rig, const Rig& donor);

/// The same for parameters.
std::vector<ParameterId> match_parameters(const Rig& rig, const Rig& donor);

}  // namespace riglint::borrow
