// What is true of a rig in every clip: which nodes move geometry, what is hidden, and which figures it holds.
// The costly parts are worked out on first use, since most art never needs them.
#pragma once

#include <optional>
#include <vector>

#include "measure/figures.hpp"
#include "measure/resizing_shapes.hpp"
#include "measure/roles.hpp"
#include "rig/rig.hpp"
#include "simulate/engine.hpp"
#include "simulate/skinning.hpp"
#include "support/lazy.hpp"

namespace riglint {

/// Files hide a part with a scale of 0, 1e-12 or 0.001.
constexpr double hiding_scale = 0.002;

/// Threads can share one.
class RigFacts {
 public:
  explicit RigFacts(const Rig& rig, const Roles& roles = {}, Engine engine = Engine::none);
  /// For a rig that was cut from another. They are true of the whole, in the numbers of the cut. All three
  /// must outlive it.
  RigFacts(const RigFacts& whole, const Rig& cut, const RigSubset& kept);

  [[nodiscard]] const Rig& rig() const { return rig_; }
  /// The one that will draw it, where that is known.
  [[nodiscard]] Engine engine() const { return engine_; }
  [[nodiscard]] const Surface& surface() const;
  [[nodiscard]] const Figures& figures() const;
  [[nodiscard]] const std::vector<ResizingShape>& resizing_shapes() const;

  [[nodiscard]] const PartList& drawn_parts() const { return drawn_parts_; }
  [[nodiscard]] bool has_geometry() const {
    return whole_ != nullptr ? whole_->has_geometry() : !drawn_parts_.empty();
  }
  [[nodiscard]] bool has_swappable_parts() const { return has_swappable_parts_; }
  [[nodiscard]] bool is_scenery(std::uint32_t part) const { return is_scenery_[part]; }

  /// The whole rig's extent along its up axis in the rest pose, less its scenery. For a rig with no such
  /// extent, its largest.
  [[nodiscard]] double height() const;

  [[nodiscard]] std::uint32_t depth(NodeId node) const { return nodes_[node].depth; }
  /// Whether a clip, a constraint or a deformer ever takes its own transform off rest.
  [[nodiscard]] bool is_animated(NodeId node) const { return nodes_[node].is_animated; }
  /// Whether keys, IK or a path ever turn it.
  [[nodiscard]] bool is_turned(NodeId node) const { return nodes_[node].is_turned; }
  /// Whether any clip `spins` it.
  [[nodiscard]] bool is_spun(NodeId node) const { return nodes_[node].is_spun; }
  /// In all of the file's clips, layers aside.
  [[nodiscard]] const std::vector<const Track*>& scale_tracks(NodeId node) const;
  [[nodiscard]] bool is_socket(NodeId node) const { return nodes_[node].is_socket; }

  /// Whether vertices are weighted to this very node.
  [[nodiscard]] bool skins(NodeId node) const { return nodes_[node].skins; }
  /// Whether vertices follow this very node with no weights.
  [[nodiscard]] bool holds_rigidly(NodeId node) const { return nodes_[node].holds_rigidly; }
  /// Either of those. A socket holds what the game will put there.
  [[nodiscard]] bool holds_geometry(NodeId node) const {
    return skins(node) || holds_rigidly(node) || is_socket(node);
  }
  /// Whether it has a mesh, skin weights, or a childless mesh directly under it that never moves; or has
  /// handed its geometry to a leaf at its origin that only scales. A node with none of these is a control.
  [[nodiscard]] bool has_own_geometry(NodeId node) const { return nodes_[node].owns || !has_geometry(); }
  /// Whether it is childless, stays at its parent's origin, and only scales the vertices that follow it.
  [[nodiscard]] bool is_scale_leaf(NodeId id) const;
  /// Whether vertices follow it or a descendant. With no mesh in the file, every node is taken to move some.
  [[nodiscard]] bool moves_geometry(NodeId node) const { return nodes_[node].moves || !has_geometry(); }
  /// Whether all that it moves is scenery.
  [[nodiscard]] bool moves_only_scenery(NodeId node) const {
    return nodes_[node].moves && !nodes_[node].moves_figure;
  }
  [[nodiscard]] bool moves_socket(NodeId node) const { return nodes_[node].moves_socket; }
  [[nodiscard]] const std::vector<NodeId>& children(NodeId node) const { return children_[node]; }
  /// How many of its children move geometry.
  [[nodiscard]] std::uint32_t branches(NodeId node) const { return nodes_[node].branches; }

  /// Whether this own scale is the artist's way to switch the node off.
  [[nodiscard]] bool is_hidden_by(NodeId node, const Vec3& scale) const;
  /// Marks each node that its own scale, or one that it inherits, switches off. Returns whether there is any.
  bool find_hidden(const Pose& pose, std::vector<std::uint8_t>& hidden) const;
  /// Nodes that are switched off in the file's static pose.
  [[nodiscard]] const std::vector<ScaleSource>& hidden_at_rest() const { return hidden_at_rest_; }

  /// Holds each node whose static scale is only the frame that was on screen at export.
  [[nodiscard]] const FrozenScales& rest_pose_held() const { return rest_pose_held_; }

 private:
  struct NodeFacts {
    std::uint32_t depth = 0;
    std::uint32_t branches = 0;
    bool is_animated = false;
    bool is_turned = false;
    bool is_spun = false;
    bool is_shifted = false;  // by keys
    bool is_socket = false;
    bool skins = false;
    bool holds_rigidly = false;
    bool owns = false;
    bool moves = false;
    bool moves_figure = false;
    bool moves_socket = false;
    /// Per axis, the scale at or below which it is off; negative for an axis that is flat anyway.
    Vec3 hiding_scale{0.0};
  };

  void find_children();
  void find_bound_nodes();
  void find_animated_nodes();
  void find_what_nodes_move();
  void find_hidden_nodes();

  const Rig& rig_;
  Engine engine_;
  const RigFacts* whole_ = nullptr;
  const RigSubset* kept_ = nullptr;
  std::vector<NodeFacts> nodes_;
  std::vector<std::vector<NodeId>> children_;
  PartList drawn_parts_;
  std::vector<bool> is_scenery_;
  std::vector<ScaleSource> hidden_at_rest_;
  FrozenScales rest_pose_held_;
  bool has_swappable_parts_ = false;
  Lazy<Surface> surface_;
  Lazy<Figures> figures_;
  Lazy<std::vector<ResizingShape>> resizing_shapes_;
  Lazy<double> height_;
  Lazy<std::vector<std::vector<const Track*>>> scale_tracks_;
};

/// A node that is switched off in the static pose, as on the first frame of a spawn, has no size to compare
/// with. Where clips show it, this makes the size at which they most often start and end its rest scale.
void adopt_shown_scales(Rig& rig);

}  // namespace riglint
