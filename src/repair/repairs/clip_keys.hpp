// Repairs rewrite keys, so they read a node's own values from its keys alone, with no pose.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "rig/edits.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// The translation, rotation and scale tracks of one clip, by node.
class ClipKeys {
 public:
  /// With no clip, the rest pose.
  ClipKeys(const Rig& rig, const Clip* clip);

  [[nodiscard]] std::vector<const Track*> tracks(NodeId node, Property property) const;
  [[nodiscard]] bool has(NodeId node, Property property) const { return !tracks(node, property).empty(); }
  [[nodiscard]] Transform at(NodeId node, double time_s) const;
  /// Whether its own scale is ever uneven, or its matrix sheared.
  [[nodiscard]] bool is_uneven(NodeId node) const;

  /// Where to key a linear track that must follow these nodes: on their keys, on the frames between, and just
  /// before each jump. A finer grid would change the frame rate that is inferred from the keys.
  [[nodiscard]] std::vector<double> sample_times_s(std::span<const NodeId> nodes) const;

 private:
  const Rig& rig_;
  const Clip* clip_;
  std::vector<std::vector<const Track*>> by_node_;
};

/// The even scale of the same volume. Where an axis is flat, the largest.
double even_part(const Vec3& scale);

/// A node and all below it, parents first.
std::vector<NodeId> subtree(const Rig& rig, NodeId top);

std::vector<std::size_t> all_clips(const Rig& rig);

/// A linear track of translation or scale; of one key where the values are all the same.
Track linear_track(Property property, NodeId node, std::span<const double> times_s,
                   std::span<const Vec3> values, int width = 3);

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

/// The name of a leaf for this node, unlike that of any node.
std::string leaf_name(const Rig& rig, NodeId node);

}  // namespace riglint
