// Repairs rewrite keys, so they read a node's own values from its keys alone, with no pose.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "measure/rig_facts.hpp"
#include "repair/repairs/samples.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint {

/// The tracks of one clip that place its nodes, by node. Those of its layers are left out.
class ClipKeys {
 public:
  /// With no clip, the rest pose.
  ClipKeys(const Rig& rig, const Clip* clip);

  [[nodiscard]] std::vector<const Track*> tracks(NodeId node, Property property) const;
  [[nodiscard]] bool has(NodeId node, Property property) const { return !tracks(node, property).empty(); }
  [[nodiscard]] Transform at(NodeId node, double time_s) const;
  /// All zero for a node that has none.
  [[nodiscard]] Pivots pivots_at(NodeId node, double time_s) const;
  /// Whether its own scale is ever uneven, or its matrix sheared.
  [[nodiscard]] bool is_uneven(NodeId node) const;

  /// For a new track that must follow these nodes, or all that the clip keys.
  [[nodiscard]] Samples samples_of(std::span<const NodeId> nodes) const;
  [[nodiscard]] Samples samples_of_all() const;

 private:
  [[nodiscard]] std::span<const Track* const> tracks(NodeId node) const;

  const Rig& rig_;
  const Clip* clip_;
  std::unordered_map<NodeId, std::vector<const Track*>> by_node_;
};

/// Whether a layer of the clip changes that property of a node.
bool is_keyed_in_layer(const Clip& clip, NodeId node, Property property);

/// The point that a node turns about, in its own space. Where Maya has frozen a transform, the node's origin
/// is the world's, and only this is the joint.
Vec3 joint_point(const Rig& rig, NodeId node);

/// A node in its parent's space, at rest.
Local rest_local(const Rig& rig, NodeId node);

/// How far a node's position may stray unseen, in its parent's space.
double position_tolerance(const RigFacts& facts, const Pose& rest, NodeId node);

/// A move in the world, as a change to a node's position. None where the move is not finite, or the parent is
/// flat.
Vec3 in_parent_space(const Rig& rig, const Pose& pose, NodeId node, const Vec3& move);

/// The even scale of the same volume, or in 2D area. Where an axis is flat, the largest.
double even_part(const Vec3& scale, int dimensions = 3);

/// A node and all below it, parents first.
std::vector<NodeId> subtree(const Rig& rig, NodeId top);

std::vector<std::size_t> all_clips(const Rig& rig);

/// One key, of that property of `rest`.
Track rest_track(Property property, NodeId node, Transform rest, int dimensions = 3);

/// Multiplies each key by a factor for its time. An easing keeps its shape.
Track scaled_track(Track track, const std::function<Vec3(double time_s)>& factor_at);

/// "VERB the scale of NODE in CLIP".
Edit track_edit(const Rig& rig, std::size_t clip, Track track, std::string_view verb,
                std::string_view node_name);

/// One key, where the clip's first is, so that the clip's span and rate stay as they are. Nothing for a clip
/// with no keys.
void add_rest_key(const Rig& rig, std::size_t clip, Track track, std::string_view node_name,
                  std::vector<Edit>& edits);

}  // namespace riglint
