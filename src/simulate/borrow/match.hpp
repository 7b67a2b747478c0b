#pragma once

#include <vector>

#include "rig/rig.hpp"

/// The donor is the file that has the clips, and the rig the one that will play them.
namespace riglint::borrow {

/// For each of the donor's nodes, the rig's node of that name, or `no_id`. No node is matched twice.
std::vector<NodeId> match_nodes(const Rig& rig, const Rig& donor);

/// The same for parameters.
std::vector<ParameterId> match_parameters(const Rig& rig, const Rig& donor);

}  // namespace riglint::borrow
