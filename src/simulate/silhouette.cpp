#include "simulate/silhouette.hpp"

#include <cmath>
#include <optional>

namespace riglint {
namespace {

/// One cross product gives a triangle's facing in all three views: the lanes come out as xy, yz and xz.
inline unsigned facing_of(Float4 a, Float4 b, Float4 c) {
  const Float4 u = b - a;
  const Float4 v = c - a;
  const Float4 forward =
      __builtin_shufflevector(u, u, 0, 1, 0, 0) * __builtin_shufflevector(v, v, 1, 2, 2, 0);
  const Float4 backward =
      __builtin_shufflevector(u, u, 1, 2, 2, 0) * __builtin_shufflevector(v, v, 0, 1, 0, 0);
  return lane_bits(forward > backward);
}

RIGLINT_CPU_DISPATCH void find_facing(std::span<const Triangle> triangles, const Float4* points,
                                      std::uint8_t* out) {
  for (const Triangle& t : triangles) {
    *out++ = static_cast<std::uint8_t>(facing_of(points[t[0]], points[t[1]], points[t[2]]));
  }
}

template <std::size_t view>
inline ContourEdge seen_in(Float4 from, Float4 to, unsigned facing, int weight) {
  constexpr int across = view_axes[view][0];
  constexpr int up = view_axes[view][1];
  return {from[across], from[up], to[across], to[up],
          weight * (static_cast<int>(facing >> view & 1) * 2 - 1)};
}

/// Writes an edge to every view, and keeps it in those whose bit is set in `views`. Which edges are kept
/// cannot be predicted, so this is faster than a branch.
inline void add_edge(std::array<ContourEdge*, 3>& out, Float4 from, Float4 to, unsigned facing, int weight,
                     unsigned views) {
  *out[0] = seen_in<0>(from, to, facing, weight);
  *out[1] = seen_in<1>(from, to, facing, weight);
  *out[2] = seen_in<2>(from, to, facing, weight);
  out[0] += views & 1;
  out[1] += views >> 1 & 1;
  out[2] += views >> 2 & 1;
}

constexpr unsigned every_view = 7;

}  // namespace

ContourEdge* Silhouette::room_for(std::size_t view, std::size_t edges) {
  if (edges_[view].size() <= edge_counts_[view] + edges) edges_[view].resize(edge_counts_[view] + edges + 1);
  return edges_[view].data() + edge_counts_[view];
}

void Silhouette::add_contour(const WeldedMesh& mesh, std::span<const Float4> points) {
  if (facing_.size() < mesh.triangles.size()) facing_.resize(mesh.triangles.size());
  if (turning_edges_.size() < mesh.shared_edge_count) turning_edges_.resize(mesh.shared_edge_count);
  const std::uint8_t* facing = facing_.data();
  find_facing(mesh.triangles, points.data(), facing_.data());

  const WeldedMesh::EdgeSides* sides = mesh.edge_sides.data();
  std::uint32_t* turning = turning_edges_.data();
  std::size_t turning_count = 0;
  for (std::uint32_t e = 0, shared = static_cast<std::uint32_t>(mesh.shared_edge_count); e < shared; ++e) {
    turning[turning_count] = e;
    turning_count += facing[sides[e].left] != facing[sides[e].right] ? 1 : 0;
  }

  const std::size_t most = turning_count + mesh.edges.size() - mesh.shared_edge_count;
  std::array<ContourEdge*, 3> out{room_for(0, most), room_for(1, most), room_for(2, most)};
  const WeldedMesh::Edge* edges = mesh.edges.data();
  for (const std::uint32_t e : std::span(turning, turning_count)) {
    const unsigned left = facing[sides[e].left];
    add_edge(out, points[edges[e].from], points[edges[e].to], left, 2, left ^ facing[sides[e].right]);
  }
  for (std::size_t e = mesh.shared_edge_count; e < mesh.edges.size(); ++e) {
    add_edge(out, points[edges[e].from], points[edges[e].to], facing[sides[e].left], 1, every_view);
  }
  for (std::size_t view = 0; view < 3; ++view) edge_counts_[view] = out[view] - edges_[view].data();
}

void Silhouette::add_finite_contour(const WeldedMesh& mesh, std::span<const Float4> points) {
  const auto facing_if_finite = [&](std::uint32_t triangle) -> std::optional<unsigned> {
    const Triangle& t = mesh.triangles[triangle];
    if (std::isnan(points[t[0]][0] + points[t[1]][0] + points[t[2]][0])) return std::nullopt;
    return facing_of(points[t[0]], points[t[1]], points[t[2]]);
  };
  const std::size_t most = mesh.edges.size();
  std::array<ContourEdge*, 3> out{room_for(0, most), room_for(1, most), room_for(2, most)};
  for (std::size_t e = 0; e < mesh.edges.size(); ++e) {
    const Float4 tail = points[mesh.edges[e].from];
    const Float4 head = points[mesh.edges[e].to];
    const std::optional<unsigned> left = facing_if_finite(mesh.edge_sides[e].left);
    const std::optional<unsigned> right =
        e < mesh.shared_edge_count ? facing_if_finite(mesh.edge_sides[e].right) : std::nullopt;
    const unsigned right_facing = right.value_or(0);
    if (left && right) {
      add_edge(out, tail, head, *left, 2, *left ^ right_facing);
    } else if (left) {
      add_edge(out, tail, head, *left, 1, every_view);
    } else if (right) {
      add_edge(out, head, tail, right_facing, 1, every_view);
    }
  }
  for (std::size_t view = 0; view < 3; ++view) edge_counts_[view] = out[view] - edges_[view].data();
}

std::array<std::span<ContourEdge>, 3> Silhouette::contours(const PosedMesh& posed) {
  edge_counts_ = {};
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    if (posed.all_finite()) {
      add_contour(*piece.mesh, posed.points(piece));
    } else {
      add_finite_contour(*piece.mesh, posed.points(piece));
    }
  }
  return {std::span(edges_[0].data(), edge_counts_[0]), std::span(edges_[1].data(), edge_counts_[1]),
          std::span(edges_[2].data(), edge_counts_[2])};
}

ViewAreas Silhouette::areas(const PosedMesh& posed) {
  ViewAreas areas{};
  if (posed.empty()) return areas;
  const std::array<std::span<ContourEdge>, 3> edges = contours(posed);
  const Vec3 size = posed.high() - posed.low();
  for (std::size_t view = 0; view < 3; ++view) {
    if (size[view_axes[view][0]] > 0 && size[view_axes[view][1]] > 0) {
      areas[view] = winding_area_(edges[view]);
    }
  }
  return areas;
}

}  // namespace riglint
