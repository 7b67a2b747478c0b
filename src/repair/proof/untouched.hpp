// Only a repair's own islands are played. The rest of the file is held to more: it must read as the very same
// numbers, which takes one pass however many repairs there are.
#pragma once

#include <optional>
#include <string>

#include "repair/footprint.hpp"
#include "repair/proof/cut_pair.hpp"

namespace riglint {

/// Why the two versions cannot be played side by side, as a clause for the user.
std::optional<std::string> object_to_structure(const RigChange& change);

/// The same for a change that no repair owns. The structure must have passed.
std::optional<std::string> object_to_side_effects(const RigChange& change, const IslandOwners& owners);

}  // namespace riglint
