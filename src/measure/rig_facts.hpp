#pragma once

#include <optional>
#include <vector>

#include "rig/rig.hpp"
#include "simulate/skinning.hpp"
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

  /// How many of its children move geometry.
  [[nodiscard]] std::uint32_t branches(NodeId node) const { return nodes_[node].branches; }

  /// Whether this own scale is the artist's way to switch the node off.
  [[nodiscard]] bool is_hidden_by(NodeId node, const Vec3& scale) const;
  /// Marks each node that its own scale, or one that it inherits, switches off. Returns whether there is any.
  bool find_hidden(const Pose& pose, std::vector<std::uint8_t>& hidden) const;
  /// Nodes that are switched off in the file's static pose.
  [[nodiscard]] const std::vector<ScaleSource>& hidden_at_rest() const { return hidden_at_rest_; }

  /// How low and how high a figure reaches along the up axis, less the parts that are switched off or
  /// left out. Nothing where none is left.
  [[nodiscard]] std::optional<Vec2> vertical_span(const Pose& pose, const PosedMesh& posed,
                                                  std::vector<std::uint8_t>& hidden,
                                                  const PartSet& left_out = {}) const;

  /// Holds each node whose static scale is only the frame that was on screen at export.
  [[nodiscard]] const Held& rest_pose_held() const { return rest_pose_held_; }

 private:
  struct NodeFacts {
    std::uint32_t depth = 0;
    bool skins = false;
    bool holds = false;
    bool moves = false;
    std::uint32_t branches = 0;
    Vec3 hiding_scale{
        0.0};  // per axis, at or below which it is off; negative for an axis that is flat anyway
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

/// A node that is switched off in the static pose, as on the first frame of a spawn, has no size to compare
/// with. Where clips show it, this makes the size at which they most often start and end its rest scale.
void adopt_shown_scales(Rig& rig);

}  // namespace riglint
