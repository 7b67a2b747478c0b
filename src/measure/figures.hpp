// A figure is one character or prop. Judged together, a crowd would water down the one that creeps, and a
// shadow would keep the floor for a body that has left it. So height, floor, size and lowest point are each
// figure's own.
#pragma once

#include <vector>

#include "simulate/skinning.hpp"

namespace riglint {

class RigFacts;
struct RigSubset;

struct Figure {
  PartList parts;
  std::vector<NodeId> nodes;  // that its vertices follow; sorted
  bool is_scenery = false;
  double height = 1;         // in the rest pose; for scenery, which is often flat, its largest extent
  double size = 0;           // its largest extent there
  double ground_level = 0;   // of what it would stand on, along the up axis
  double floor_level = 0;    // its lowest point if it stands at rest, else `ground_level`
  bool is_sunk = false;      // at rest it reaches well below the floor, as a prop about its own centre does
  bool is_alone = true;      // in its file
  double tallest_other = 0;  // the height of any other figure there but scenery

  /// False in an engine's scene where nothing says what it stands on. Both levels are then its lowest point.
  bool has_floor = true;
  NodeId body = no_id;                 // that the engine's physics moves it by
  std::vector<NodeId> collider_nodes;  // those whose `Node::colliders` are that body's
  double collider_level = 0;           // of the bottom of those, at rest
  bool stands_on_collider = false;
};

struct Figures {
  std::vector<Figure> all;
  std::vector<std::uint32_t> by_part;  // `no_id` for a part with no triangles
  std::vector<std::uint32_t> by_node;

  /// The figure that a node moves, or the tallest of several; else its parent's. Null if there is none.
  [[nodiscard]] const Figure* of(NodeId node) const {
    return node == no_id || by_node[node] == no_id ? nullptr : &all[by_node[node]];
  }
};

Figures find_figures(const RigFacts& facts);

/// Those of a subset, which has all of a figure or none of it.
Figures cut_figures(const Figures& whole, const RigSubset& kept);

}  // namespace riglint
