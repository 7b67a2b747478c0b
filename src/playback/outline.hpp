// A picture is only the border of a silhouette, which weighs far less than its triangles, and needs no 3D in
// the browser.
#pragma once

#include <span>
#include <vector>

#include "math/affine.hpp"
#include "math/winding_area.hpp"

namespace riglint {

using Ring = std::vector<Vec2>;

/// Enough for a fault of a few pixels on the report's stage.
constexpr int fine_scanlines = 512;
/// Enough to watch a clip play, for half the time.
constexpr int coarse_scanlines = 192;

/// The border of the region round which closed contours wind positively, for drawing with the even-odd rule.
/// It is true to about one of `scanlines` across the region, or coarser where it would take over 1,200
/// points. The edges must be finite.
std::vector<Ring> trace_outline(std::span<const ContourEdge> edges, int scanlines);

}  // namespace riglint
