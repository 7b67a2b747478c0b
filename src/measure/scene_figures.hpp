// An engine's scene holds its ground and its scenery too, and says which parts go together: those that one
// physics body carries, or else that one player animates.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace riglint {

struct FigureTops {
  /// By node: the top of the figure that it is in, or none for what no player reaches.
  std::vector<NodeId> of_node;
  /// By top: it is a level, which holds bodies, so that its loose parts are not all one figure.
  std::vector<bool> is_level;
};

FigureTops find_figure_tops(const Rig& rig);

/// By part: whether it is of a figure that a clip or a deformer touches.
std::vector<bool> animated_parts(const Rig& rig);

}  // namespace riglint
