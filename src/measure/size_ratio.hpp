// A crouch or a turn changes a silhouette's area with no scale at all. So size is read as a ratio: a figure's
// area over its area on the same frame at rest scale.
#pragma once

#include "measure/frame.hpp"

namespace riglint {

/// The geometric mean over the views, which a volume-preserving squash leaves near 1.
double size_ratio(const ViewAreas& areas, const ViewAreas& at_rest_scale);

double size_ratio(Frame& frame, const Figure& figure);

/// Fills the run's `area` and `size_ratio` curves, in parallel, unless they are there already. Of several
/// figures, each frame has the ratio that is farthest from 1.
void measure_area_curves(ClipRun& run);

}  // namespace riglint
