// Size is judged as the player sees it: by the area that a figure covers, in which overlapping parts count
// once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "math/winding_area.hpp"
#include "simulate/skinning.hpp"

namespace riglint {

/// For each plane on which a posed mesh is seen, the world axes that run across it and up it.
constexpr std::array<std::array<int, 2>, 3> view_axes{{{0, 1}, {1, 2}, {0, 2}}};

using ViewAreas = std::array<double, 3>;

/// The union of a posed mesh's triangles, seen along each axis.
///
/// Each triangle's boundary, run counter-clockwise on screen, winds once round its inside. Summed over all
/// triangles, the edges between like-facing neighbours cancel, and the few that remain wind round exactly the
/// silhouette. This holds for any triangle soup. Keeps its working memory from call to call.
class Silhouette {
 public:
  ViewAreas areas(const PosedMesh& posed);

  /// The edges that remain in each view, relative to the posed mesh's origin. Valid until the next call.
  std::array<std::span<ContourEdge>, 3> contours(const PosedMesh& posed);

 private:
  void add_contour(const WeldedMesh& mesh, std::span<const Float4> points);
  /// The same without the triangles that have a non-finite corner. It is slower.
  void add_finite_contour(const WeldedMesh& mesh, std::span<const Float4> points);
  ContourEdge* room_for(std::size_t view, std::size_t edges);

  std::vector<std::uint8_t> facing_;  // per triangle, a bit for each view in which it runs counter-clockwise
  std::vector<std::uint32_t> turning_edges_;
  std::array<std::vector<ContourEdge>, 3> edges_;
  std::array<std::size_t, 3> edge_counts_{};
  WindingArea winding_area_;
};

}  // namespace riglint
