#pragma once

#include <vector>

#include "checks/advice/drawing.hpp"

namespace riglint {

/// How a rig's bulk is spread over its nodes in one clip, and which of them make up things that move as one.
///
/// A body is a topmost moving node with all below it, so a floor or a shadow is no part of the ball. A
/// blinking eye or a foot on its own controller is too small a piece of something else to be one.
class Bodies {
 public:
  Bodies(const ClipRun& run, const Drawings& drawings);

  [[nodiscard]] const std::vector<NodeId>& tops() const { return tops_; }
  /// An index into `tops`, or `no_id`.
  [[nodiscard]] std::uint32_t body_of(NodeId node) const { return nodes_[node].body; }
  [[nodiscard]] bool moves(NodeId node) const { return nodes_[node].moves; }

  /// The surface that follows this very node, by the share of the clip for which it is shown. With no mesh,
  /// each node weighs 1.
  [[nodiscard]] double mass(NodeId node) const { return nodes_[node].mass; }
  [[nodiscard]] double mass_under(NodeId node) const { return nodes_[node].mass_under; }
  /// What a share of this node is taken of: its body, or else the rig.
  [[nodiscard]] double mass_around(NodeId node) const {
    return body_of(node) == no_id ? total_mass_ : mass_under(tops_[body_of(node)]);
  }
  /// The diameter of a disc or ball with the surface of the node and all below it.
  [[nodiscard]] double diameter(NodeId node) const;
  [[nodiscard]] Vec3 centre(const Pose& pose, NodeId node) const {
    return pose.drawn(node) * nodes_[node].centre;
  }

  /// Calls `visit(node, point)` for each vertex, with the node that moves it most; with no mesh, for each
  /// node's origin.
  template <typename Visit>
  void for_each_point(Sketch& sketch, Visit visit) const {
    if (!run_.facts.has_geometry()) {
      for (NodeId id = 0; id < nodes_.size(); ++id) visit(id, sketch.pose().drawn(id).translation);
      return;
    }
    const PosedMesh& posed = sketch.mesh();
    for (const PosedMesh::Piece& piece : posed.pieces()) {
      const std::vector<NodeId>& owners = owners_[index_of(piece)];
      const std::span<const Float4> points = posed.points(piece);
      for (std::size_t v = 0; v < owners.size(); ++v) {
        visit(owners[v], posed.origin() + Vec3{points[v][0], points[v][1], points[v][2]});
      }
    }
  }

 private:
  struct NodeBulk {
    double mass = 0;
    double mass_under = 0;
    Vec3 centre{0.0};   // in the node's space
    double travel = 0;  // the farthest that its origin gets from where it began
    bool moves = false;
    std::uint32_t body = no_id;
  };
  struct Showing {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  [[nodiscard]] std::size_t index_of(const PosedMesh::Piece& piece) const {
    return static_cast<std::size_t>(piece.part - run_.rig.parts.data());
  }
  std::vector<Showing> watch(const Drawings& drawings);
  void weigh_parts(const Drawings& drawings, const std::vector<Showing>& showings);
  void weigh(Sketch& sketch, const PosedMesh::Piece& piece, double shown_share);
  [[nodiscard]] std::vector<NodeId> topmost_movers() const;
  [[nodiscard]] std::vector<bool> attached_movers(const std::vector<NodeId>& mover_of) const;
  void find_bodies();

  const ClipRun& run_;
  std::vector<NodeBulk> nodes_;
  std::vector<std::vector<NodeId>> owners_;  // by part, then vertex
  std::vector<NodeId> tops_;
  double total_mass_ = 0;
};

}  // namespace riglint
