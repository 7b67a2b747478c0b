// A fault on a tiny part matters less than one on the body. This says how much of the picture each node
// answers for.
#pragma once

#include <vector>

#include "simulate/silhouette.hpp"

namespace riglint {

/// For each node, the area of the triangles that it moves, by weight, as a share of the silhouette in the
/// view where that is largest. Overlaps count for each node, so the shares can add up to more than 1.
void measure_coverage(const PosedMesh& posed, const ViewAreas& areas, std::size_t node_count,
                      std::vector<double>& shares);

}  // namespace riglint
