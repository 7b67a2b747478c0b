#pragma once

#include <span>
#include <vector>

#include "math/affine.hpp"
#include "math/winding_area.hpp"

namespace riglint {

using Ring = std::vector<Vec2>;

/// The border of the region round which closed contours wind positively, for drawing with the even-odd rule.
/// It is true to about 0.2% of the region's size, or coarser where it would take over `most_points`. The
/// edges must be finite.
std::vector<Ring> trace_outline(std::span<const ContourEdge> edges, std::size_t most_points = 1200);

}  // namespace riglint
