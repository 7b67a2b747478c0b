// Where may a game squash a figure? On a node that carries all of it from its feet, and whose scale nothing
// else writes or feels. The rest pose tells that, so `check` and `probe` give the same advice.
#pragma once

#include <span>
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
  bool scales_others = false;    // figures that stand beside this one
  bool is_ignored = false;       // most of what it carries does not inherit its scale
  bool is_keyed = false;         // clips key its scale, and so would overwrite the game's
  bool is_turned = false;        // by a clip, which takes the squash round with it
  bool is_out_of_reach = false;  // the engine makes a bone of it, which is no node for a tween

  /// Whether a squash of it would do, if it were about the feet.
  [[nodiscard]] bool lacks_only_a_pivot() const {
    return is_whole && is_upright && !scales_collider && !scales_others && !is_ignored && !is_keyed &&
           !is_out_of_reach;
  }
  [[nodiscard]] bool is_safe() const { return is_at_feet && lacks_only_a_pivot(); }
};

struct SquashSites {
  std::vector<SquashSite> best_first;
  std::vector<double> shares;  // by node: of the figure's surface, what follows that very node
  /// The highest nodes that hold any of the figure, below what the game places or collides with. A new
  /// parent goes above them.
  std::vector<NodeId> tops;
  Vec3 feet{0.0};  // where that parent belongs, in the world
  bool is_origin_at_feet = false;
  /// How far below the rest pose most clips stand the figure, where only they stand it on its origin.
  double drop_in_clips = 0;

  [[nodiscard]] const SquashSite* safe() const {
    return !best_first.empty() && best_first.front().is_safe() ? best_first.data() : nullptr;
  }
};

/// The figures that a game would squash, the largest first: those that are animated or have a body, or else
/// all. What another holds or hides, such as a sword or a flame, is squashed with that one.
std::vector<std::uint32_t> figures_to_squash(const RigFacts& facts);

/// `cast` is from `figures_to_squash`.
SquashSites find_squash_sites(const RigFacts& facts, const Figure& figure,
                              std::span<const std::uint32_t> cast);

}  // namespace riglint
