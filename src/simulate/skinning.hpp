// Vertices are most of the work of a frame. They are kept in single precision, and relative to an origin near
// them, so that a rig far out in the world keeps its detail.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "simulate/pose.hpp"
#include "simulate/surface.hpp"

namespace riglint {

/// Which parts count.
enum class Opacity : std::uint8_t {
  any,      // those that are swapped in
  visible,  // those of them that can be seen
  even_swapped_out,
};

/// A rig's vertices in one pose. Reuse one from frame to frame, and skinning allocates nothing.
class PosedMesh {
 public:
  struct Piece {
    const Part* part;
    const WeldedMesh* mesh;
    std::size_t first_point;
    std::size_t part_index;
  };

  /// Morphs, then skins.
  void skin(const Surface& surface, const Pose& pose, Opacity opacity = Opacity::visible);
  void skin(const Surface& surface, const Pose& pose, const PartList& parts, Opacity opacity);

  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
  /// Relative to `origin`, which follows the rig so that floats keep their precision far out in the world.
  [[nodiscard]] std::span<const Float4> points(const Piece& piece) const {
    return {points_.data() + piece.first_point, piece.mesh->vertex_count};
  }
  [[nodiscard]] const Vec3& origin() const { return origin_; }
  /// In the world.
  [[nodiscard]] Vec3 point(const Piece& piece, std::size_t vertex) const {
    const Float4 p = points_[piece.first_point + vertex];
    return origin_ + Vec3{p[0], p[1], p[2]};
  }

  /// No finite vertex is shown, and the bounds mean nothing.
  [[nodiscard]] bool empty() const { return !(low_.x <= high_.x); }
  [[nodiscard]] bool all_finite() const { return all_finite_; }
  [[nodiscard]] const Vec3& low() const { return low_; }
  [[nodiscard]] const Vec3& high() const { return high_; }
  /// Along a coordinate axis, or its opposite.
  [[nodiscard]] double lowest(const Vec3& up) const {
    return std::min(glm::dot(low_, up), glm::dot(high_, up));
  }

  struct JointMatrix {
    Float4 columns[4];
  };

 private:
  void skin_piece(const Piece& piece, const Pose& pose);
  std::span<const Float4> morphed_positions(const Piece& piece, const Pose& pose);
  void find_bounds(std::size_t count);

  std::vector<Piece> pieces_;
  std::vector<Float4> points_;
  Vec3 origin_{0.0};
  Vec3 low_{1.0};
  Vec3 high_{0.0};
  bool all_finite_ = true;
  std::vector<Affine> world_from_mesh_;  // less the origin: the part's node, then its joints
  std::vector<JointMatrix> palette_;     // the same as floats
  std::vector<Float4> morphed_;
};

/// A morph's weight where its parameter has this amount.
double morph_weight(const Morph& morph, double amount);

/// Whether a part is swapped in, and opaque enough to count.
bool is_shown(const Part& part, const Pose& pose, Opacity opacity);

}  // namespace riglint
