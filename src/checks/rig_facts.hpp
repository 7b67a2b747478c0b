#pragma once

#include <vector>

#include "rig/rig.hpp"
#include "simulate/pose.hpp"
#include "simulate/surface.hpp"
#include "support/lazy.hpp"

namespace riglint {

/// What the checks need to know of a rig, whatever the clip. The costly parts are worked out on first use,
/// since most art never needs them. Threads can share one.
class RigFacts {
 public:
  explicit RigFacts(const Rig& rig);

  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const Surface& surface() const;
  [[nodiscard]] bool has_geometry() const { return has_geometry_; }
  [[nodiscard]] bool has_swappable_parts() const { return has_swappable_parts_; }

  /// The rig's extent along its up axis in the rest pose. For a rig with none, its largest extent.
  [[nodiscard]] double height() const;

  [[nodiscard]] std::uint32_t depth(NodeId node) const { return nodes_[node].depth; }
  /// Whether vertices are weighted to this very node.
  [[nodiscard]] bool skins(NodeId node) const { return nodes_[node].skins; }
  /// Whether vertices follow this very node, by weights or rigidly.
  [[nodiscard]] bool holds_geometry(NodeId node) const { return nodes_[node].holds; }
  /// Whether vertices follow it or a descendant. With no mesh in the file, every node is taken to move some.
  [[nodiscard]] bool moves_geometry(NodeId node) const { return nodes_[node].moves || !has_geometry_; }

  /// Whether this own scale is the artist's way to switch the node off.
  [[nodiscard]] bool is_hidden_by(NodeId node, const Vec3& scale) const;
  /// Nodes that are switched off at rest. Their rest scale is no size to compare with, so it is never held.
  [[nodiscard]] const std::vector<ScaleSource>& hidden_at_rest() const { return hidden_at_rest_; }

  /// Holds each node whose static scale is only the frame that was on screen at export.
  [[nodiscard]] const Held& rest_pose_held() const { return rest_pose_held_; }

 private:
  struct NodeFacts {
    std::uint32_t depth = 0;
    bool skins = false;
    bool holds = false;
    bool moves = false;
    double shown_scale = 1;  // its usual size, where that is a change of units
  };

  void find_what_nodes_move();
  void find_hidden_nodes();

  const Rig& rig_;
  std::vector<NodeFacts> nodes_;
  std::vector<ScaleSource> hidden_at_rest_;
  Held rest_pose_held_;
  bool has_geometry_ = false;
  bool has_swappable_parts_ = false;
  Lazy<Surface> surface_;
  Lazy<double> height_;
};

}  // namespace riglint
