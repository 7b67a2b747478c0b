#include "measure/rest_bounds.hpp"

namespace riglint {

RestBounds::RestBounds(const RigFacts& facts)
    : player_(facts.rig(), nullptr),
      showings_{Snapshot(facts, player_), Snapshot(facts, player_, Opacity::even_swapped_out)} {
  showings_[0].take(0, FrozenScales::all_but(facts.hidden_at_rest()));
  showings_[1].take(0, FrozenScales::everything());
}

Box RestBounds::of(const PartList& parts) {
  for (Snapshot& showing : showings_) {
    if (const Box box = showing.bounds(parts); box.size() > 0) return box;
  }
  const PosedMesh& hidden = showings_[1].mesh(parts);
  return hidden.empty() ? Box{} : Box{hidden.low(), hidden.high()};
}

}  // namespace riglint
