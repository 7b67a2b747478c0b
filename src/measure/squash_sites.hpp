// Where may a game squash a figure? On a node that carries all of it from its feet, and whose scale nothing
// else writes or feels. The rest pose tells that, so `check` and `probe` give the same advice.
#pragma once

#include <optional>
#include <vector>

#include "measure/rig_facts.hpp"

namespace riglint {

/// A node that carries at least half of a figure's surface.
struct SquashSite {
  NodeId node = no_id;
  double share = 0;   // of that surface
  Vec3 to_feet{0.0};  // from its pivot down to the figure's lowest level, in the world
  bool is_at_feet = false;
  bool is_whole = false;    // next to nothing of the figure is left behind
  bool is_upright = false;  // one of its axes points up
  bool scales_collider = false;
  bool is_keyed = false;         // clips key its scale, and so would overwrite the game's
  bool is_turned = false;        // by a clip, which takes the squash round with it
  bool is_out_of_reach = false;  // the engine makes a bone of it, which is no node for a tween

  /// Whether a squash of it would do, if it were about the feet.
  [[nodiscard]] bool lacks_only_a_pivot() const {
    return is_whole && is_upright && !scales_collider && !is_keyed && !is_out_of_reach;
  }
  [[nodiscard]] bool is_safe() const { return is_at_feet && lacks_only_a_pivot(); }
};

struct SquashSites {
  std::vector<SquashSite> best_first;
  std::vector<double> shares;  // by node: of the figure's surface, what follows that very node
  /// The highest nodes that hold any of the figure, below its body and colliders. A new parent goes above
  /// them.
  std::vector<NodeId> tops;

  [[nodiscard]] const SquashSite* safe() const {
    return !best_first.empty() && best_first.front().is_safe() ? best_first.data() : nullptr;
  }
};

SquashSites find_squash_sites(const RigFacts& facts, const Figure& figure);

}  // namespace riglint
