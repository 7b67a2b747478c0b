// A foot that loses its shear has another outline, and may end a little above the floor or in it. How far is
// known only once the repair has been played. The figure is then moved by that much, on every frame, as the
// pivot's repair moves it, and the whole is proved again.
#pragma once

#include <optional>
#include <vector>

#include "repair/proof/cut_pair.hpp"
#include "repair/propose.hpp"

namespace riglint {

/// Where a repair has moved a contact.
struct Lifts {
  std::vector<std::size_t> clips;  // the cutout's
  bool at_rest = false;
  bool of_declared_contacts = false;  // else of the lowest vertex
};

/// `pair` shows what the proposal did. Nothing where no node carries the figure, or the way back is too far.
std::optional<Proposal> replanted(const CutPair& pair, Proposal proposal, const Lifts& lifts);

}  // namespace riglint
