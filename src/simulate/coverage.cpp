#include "simulate/coverage.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {

void measure_coverage(const PosedMesh& posed, const ViewAreas& areas, std::size_t node_count,
                      std::vector<double>& shares) {
  shares.assign(node_count, 0);
  const std::size_t view = std::ranges::max_element(areas) - areas.begin();
  if (areas[view] <= 0) return;
  const auto [across, up] = view_axes[view];
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    const std::span<const Float4> points = posed.points(piece);
    for (const Triangle& t : piece.mesh->triangles) {
      const Float4 u = points[t[1]] - points[t[0]];
      const Float4 v = points[t[2]] - points[t[0]];
      const double corner_share = std::abs(u[across] * v[up] - u[up] * v[across]) / (6 * areas[view]);
      if (std::isnan(corner_share)) continue;
      for (const std::uint32_t vertex : t) {
        for_each_influence(*piece.part, *piece.mesh, vertex,
                           [&](NodeId node, double weight) { shares[node] += corner_share * weight; });
      }
    }
  }
}

}  // namespace riglint
