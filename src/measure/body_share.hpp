// Nothing in a file says which nodes are a figure's body, and which a tail or a blade. The body is whatever
// makes up most of its area.
#pragma once

#include <vector>

#include "measure/frame.hpp"

namespace riglint {

/// Nodes that move this share of a figure's area are its body.
constexpr double body_share = 0.6;

/// The share of the figure's area, on this frame at rest scale, that follows the marked nodes.
double share_of_area(Frame& frame, const Figure& figure, const std::vector<bool>& marked);

}  // namespace riglint
