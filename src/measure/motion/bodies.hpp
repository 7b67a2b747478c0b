// A body is what moves as one in a clip: a topmost moving node with all below it, so a floor or a shadow is
// no part of the ball. Surface area stands for mass. A blinking eye, or a foot on its own controller, has too
// little of it to be a body.
#pragma once

#include <vector>

#include "measure/frame.hpp"
#include "measure/motion/drawings.hpp"

namespace riglint {

/// Something thin, such as a coin or a card seen edge on, is measured against this share of its width.
constexpr double thin_size_share = 0.25;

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
  void for_each_point(Snapshot& snapshot, Visit visit) const {
    if (!run_.facts.has_geometry()) {
      for (NodeId id = 0; id < nodes_.size(); ++id) visit(id, snapshot.pose().drawn(id).translation);
      return;
    }
    const PosedMesh& posed = snapshot.mesh();
    for (const PosedMesh::Piece& piece : posed.pieces()) {
      const std::vector<NodeId>& owners = owners_[piece.part_index];
      for (std::size_t v = 0; v < owners.size(); ++v) visit(owners[v], posed.point(piece, v));
    }
  }

 private:
  struct NodeMass {
    double mass = 0;
    double mass_under = 0;
    Vec3 centre{0.0};   // in the node's space
    double travel = 0;  // the farthest that its origin gets from where it began
    bool moves = false;
    std::uint32_t body = no_id;
  };
  struct Visibility {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  std::vector<Visibility> find_movement(const Drawings& drawings);
  void weigh_parts(const Drawings& drawings, const std::vector<Visibility>& visibilities);
  void weigh(Snapshot& snapshot, const PosedMesh::Piece& piece, double shown_share);
  [[nodiscard]] std::vector<NodeId> topmost_movers() const;
  [[nodiscard]] std::vector<bool> attached_movers(const std::vector<NodeId>& mover_of) const;
  void find_bodies();

  const ClipRun& run_;
  std::vector<NodeMass> nodes_;
  std::vector<std::vector<NodeId>> owners_;  // by part, then vertex
  std::vector<NodeId> tops_;
  double total_mass_ = 0;
};

}  // namespace riglint
