// Shear needs a turn under an uneven scale. So in the subtree, every node that has children keeps only a turn
// and an even scale, and each position is keyed where the old scale had put it. The stretch of each node goes
// where nothing turns below it: on the node if it is childless, and else on a new leaf that takes its
// geometry. What is left composes alike by matrices and axis by axis, and so in every engine.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "repair/propose.hpp"

namespace riglint {

/// By clip and node: nine numbers that take the place of its `baked_axes`. Only a scene has skew that moves.
using KeyedAxes = std::map<std::pair<std::size_t, NodeId>, Curve>;

/// Re-bakes the subtrees under `tops` in one clip, or with none, in the rest pose and every clip. Nothing
/// above a top may be unevenly scaled there. Nodes turn by quaternions, and inherit in full.
std::vector<Edit> rebake(const RepairInput& input, std::span<const NodeId> tops,
                         std::optional<std::size_t> clip, const KeyedAxes& keyed_axes = {});

}  // namespace riglint
