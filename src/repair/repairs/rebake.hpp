// Shear needs a turn under an uneven scale. So in the subtree, every node that has children keeps only a turn
// and an even scale, and each position is keyed where the old scale had put it. The stretch of each node goes
// where nothing turns below it: on the node if it is childless, and else on a new leaf that takes its
// geometry. What is left composes alike by matrices and axis by axis, and so in every engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "repair/propose.hpp"

namespace riglint {

/// By clip and node: nine numbers that take the place of its `baked_axes`. Only a scene has skew that moves.
using KeyedAxes = std::map<std::pair<std::size_t, NodeId>, Curve>;

/// What becomes of the nodes that compensate for their parent's scale.
enum class Compensation : std::uint8_t {
  kept,
  baked,  // they inherit in full, and what they kept out moves to the parent's leaf; not for one clip alone
};

/// Re-bakes the subtrees under `tops` in one clip, or with none, in the rest pose and every clip. Shear from
/// above a top stays. Each node keeps its pivots, its fixed turns and its rotation order.
std::vector<Edit> rebake(const RepairInput& input, std::span<const NodeId> tops,
                         std::optional<std::size_t> clip, const KeyedAxes& keyed_axes = {},
                         Compensation compensation = Compensation::kept);

}  // namespace riglint
