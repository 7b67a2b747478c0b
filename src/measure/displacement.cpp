#include "measure/displacement.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

/// Over the parts for which `height_of` gives a height above 0.
template <typename HeightOf>
Displacement farthest_vertex(Snapshot& a, Snapshot& b, const PartList& parts, HeightOf height_of) {
  const PosedMesh& in_a = a.mesh(parts);
  const PosedMesh& in_b = b.mesh(parts);
  const Vec3f apart = glm::clamp(in_a.origin() - in_b.origin(), -1e18, 1e18);
  const Float4 origins_apart{apart.x, apart.y, apart.z, 0};
  Displacement worst;
  for (const PosedMesh::Piece& piece : in_a.pieces()) {
    const auto other =
        std::ranges::lower_bound(in_b.pieces(), piece.part_index, {}, &PosedMesh::Piece::part_index);
    const double height = height_of(piece.part_index);
    if (other == in_b.pieces().end() || other->part_index != piece.part_index || height == 0) continue;
    const std::span<const Float4> from = in_a.points(piece);
    const std::span<const Float4> to = in_b.points(*other);
    float most_squared = 0;
    std::size_t farthest = 0;
    for (std::size_t v = 0; v < from.size(); ++v) {
      const Float4 move = from[v] - to[v] + origins_apart;
      const float squared = move[0] * move[0] + move[1] * move[1] + move[2] * move[2];
      if (squared > most_squared && !(a.is_hidden(piece, v) && b.is_hidden(piece, v))) {
        most_squared = squared;
        farthest = v;
      }
    }
    const double share = std::sqrt(most_squared) / height;
    if (share <= worst.share_of_height) continue;
    worst.share_of_height = share;
    double heaviest = 0;
    for_each_influence(*piece.part, *piece.mesh, farthest, [&](NodeId node, double weight) {
      if (weight > heaviest) worst.node = node;
      heaviest = std::max(heaviest, weight);
    });
  }
  return worst;
}

}  // namespace

Displacement displacement(Snapshot& a, Snapshot& b, const Figure& figure) {
  return farthest_vertex(a, b, figure.parts, [&](std::size_t /*part*/) { return figure.height; });
}

std::optional<Displacement> displacement(Snapshot& a, Snapshot& b) {
  const RigFacts& facts = a.facts();
  if (!facts.has_geometry()) return std::nullopt;
  const Figures& figures = facts.figures();
  return farthest_vertex(a, b, facts.drawn_parts(), [&](std::size_t part) {
    const Figure& figure = figures.all[figures.by_part[part]];
    return figure.is_scenery ? 0 : figure.height;
  });
}

}  // namespace riglint
