#include "measure/displacement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "measure/figure_points.hpp"

namespace riglint {
namespace {

/// In a reordered mesh, partners lie all over memory. Each is asked for this many turns before it is needed.
constexpr std::size_t partners_ahead = 32;

/// Finds the farthest vertex of two skinned poses, one part at a time.
class FarthestVertex {
 public:
  FarthestVertex(Snapshot& a, const PosedMesh& in_a, Snapshot& b, const PosedMesh& in_b, const Mat3& a_from_b)
      : a_(a), in_a_(in_a), b_(b), in_b_(in_b), a_from_b_(a_from_b), is_one_world_(a_from_b == Mat3{1.0}) {
    for (int axis = 0; axis < 3; ++axis) columns_[axis] = narrowed(a_from_b[axis]);
    origins_apart_ = narrowed(in_a.origin() - a_from_b * in_b.origin());
  }

  void add(const PartMatch& match, double height) {
    const PosedMesh::Piece* piece = piece_of(in_a_, match.part);
    if (match.in_order_with == no_id) {
      if (piece != nullptr) add_with_partners(*piece, match, height);
      return;
    }
    const PosedMesh::Piece* other = piece_of(in_b_, match.in_order_with);
    if (piece != nullptr && other != nullptr) {
      add_in_order(*piece, *other, height);
    } else if (piece != nullptr && shows_any(a_, *piece)) {
      worst_.only_in_a = match.part;
    } else if (other != nullptr && shows_any(b_, *other)) {
      worst_.only_in_b = match.in_order_with;
    }
  }

  [[nodiscard]] const Displacement& worst() const { return worst_; }

 private:
  /// A vertex, and its partner in the second pose.
  struct Pairing {
    float distance_squared = 0;
    std::size_t vertex = 0;
    const PosedMesh::Piece* other = nullptr;
    std::size_t other_vertex = 0;
  };

  static Float4 narrowed(const Vec3& v) {
    const Vec3f narrow = glm::clamp(v, -1e18, 1e18);
    return Float4{narrow.x, narrow.y, narrow.z, 0};
  }

  /// Null where the part is not drawn.
  static const PosedMesh::Piece* piece_of(const PosedMesh& posed, std::size_t part) {
    const auto found = std::ranges::lower_bound(posed.pieces(), part, {}, &PosedMesh::Piece::part_index);
    return found == posed.pieces().end() || found->part_index != part ? nullptr : &*found;
  }

  static bool shows_any(Snapshot& pose, const PosedMesh::Piece& piece) {
    for (std::size_t v = 0; v < piece.mesh->vertex_count; ++v) {
      if (!pose.is_hidden(piece, v)) return true;
    }
    return false;
  }

  [[nodiscard]] float distance_squared(Float4 from, Float4 to) const {
    if (!is_one_world_) to = columns_[0] * to[0] + columns_[1] * to[1] + columns_[2] * to[2];
    const Float4 move = from - to + origins_apart_;
    return move[0] * move[0] + move[1] * move[1] + move[2] * move[2];
  }

  void add_in_order(const PosedMesh::Piece& piece, const PosedMesh::Piece& other, double height) {
    const std::span<const Float4> from = in_a_.points(piece);
    const std::span<const Float4> to = in_b_.points(other);
    Pairing farthest;
    for (std::size_t v = 0; v < from.size(); ++v) {
      const float squared = distance_squared(from[v], to[v]);
      if (squared > farthest.distance_squared && !(a_.is_hidden(piece, v) && b_.is_hidden(other, v))) {
        farthest = {squared, v, &other, v};
      }
    }
    offer(piece, farthest, height);
  }

  void add_with_partners(const PosedMesh::Piece& piece, const PartMatch& match, double height) {
    const std::span<const Float4> from = in_a_.points(piece);
    Pairing farthest;
    const PosedMesh::Piece* other = nullptr;
    for (std::size_t v = 0; v < from.size(); ++v) {
      if (other != nullptr && match.starts[v] + partners_ahead < match.partners.size()) {
        const VertexId coming = match.partners[match.starts[v] + partners_ahead];
        if (coming.part == other->part_index) __builtin_prefetch(&in_b_.points(*other)[coming.index]);
      }
      Pairing nearest{std::numeric_limits<float>::infinity()};
      bool is_drawn = match.partners_of(v).empty();
      for (const VertexId partner : match.partners_of(v)) {
        if (other == nullptr || other->part_index != partner.part) other = piece_of(in_b_, partner.part);
        if (other == nullptr) continue;
        is_drawn = true;
        float squared = distance_squared(from[v], in_b_.points(*other)[partner.index]);
        if (squared > farthest.distance_squared && a_.is_hidden(piece, v) &&
            b_.is_hidden(*other, partner.index)) {
          squared = 0;
        }
        if (squared < nearest.distance_squared) nearest = {squared, v, other, partner.index};
        if (squared <= farthest.distance_squared) break;
      }
      if (!is_drawn && !a_.is_hidden(piece, v)) worst_.only_in_a = match.part;
      if (nearest.other != nullptr && nearest.distance_squared > farthest.distance_squared) {
        farthest = nearest;
      }
    }
    offer(piece, farthest, height);
  }

  void offer(const PosedMesh::Piece& piece, const Pairing& farthest, double height) {
    const double share = std::sqrt(farthest.distance_squared) / height;
    if (farthest.other == nullptr || share <= worst_.share_of_height) return;
    worst_.share_of_height = share;
    worst_.in_a = in_a_.point(piece, farthest.vertex);
    worst_.in_b = a_from_b_ * in_b_.point(*farthest.other, farthest.other_vertex);
    worst_.node = main_influence(*piece.part, *piece.mesh, farthest.vertex);
  }

  Snapshot& a_;
  const PosedMesh& in_a_;
  Snapshot& b_;
  const PosedMesh& in_b_;
  Mat3 a_from_b_;
  bool is_one_world_;
  Float4 columns_[3] = {};  // of `a_from_b_`
  Float4 origins_apart_{};
  Displacement worst_;
};

/// Over the parts for which `height_of` gives a height above 0.
template <typename HeightOf>
Displacement within_one_rig(Snapshot& a, Snapshot& b, const PartList& parts, HeightOf height_of) {
  FarthestVertex farthest(a, a.mesh(parts), b, b.mesh(parts), Mat3{1.0});
  for (const std::uint32_t part : parts) {
    if (const double height = height_of(part); height > 0) farthest.add({part, part}, height);
  }
  return farthest.worst();
}

}  // namespace

Displacement displacement(Snapshot& a, Snapshot& b, const Figure& figure) {
  return within_one_rig(a, b, figure.parts, [&](std::size_t /*part*/) { return figure.height; });
}

std::optional<Displacement> displacement(Snapshot& a, Snapshot& b) {
  const RigFacts& facts = a.facts();
  if (!facts.has_geometry()) return std::nullopt;
  const Figures& figures = facts.figures();
  return within_one_rig(a, b, facts.drawn_parts(), [&](std::size_t part) {
    const Figure& figure = figures.all[figures.by_part[part]];
    return figure.is_scenery ? 0 : figure.height;
  });
}

Displacement displacement(Snapshot& a, Snapshot& b, std::span<const PartMatch> matches, const Mat3& a_from_b,
                          double height) {
  FarthestVertex farthest(a, a.mesh(), b, b.mesh(), a_from_b);
  for (const PartMatch& match : matches) farthest.add(match, match.height.value_or(height));
  return farthest.worst();
}

}  // namespace riglint
