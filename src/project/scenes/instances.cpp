#include "project/scenes/instances.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <unordered_map>

namespace riglint {
namespace {

/// Nodes and parameters count from the instance's first, so that its place in the scene does not show.
class InstanceDigest {
 public:
  InstanceDigest(const Rig& rig, std::span<const NodeId> nodes) : rig_(rig), nodes_(nodes) {}

  /// Only types with no padding are added.
  template <typename... Values>
  void add(const Values&... values) {
    (add_bytes(&values, sizeof(values)), ...);
  }

  void add_axes(const Node& node) {
    const Transform& rest = node.rest;
    add(rest.rotation, rest.euler_deg, rest.scale, rest.skew_deg, rest.inherit, node.rest_scale(),
        node.baked_axes.value_or(Mat3(1.0)));
  }

  void add_node(const Node& node, bool is_top) {
    if (!is_top) {
      add_lists(node.name);
      add(node.rest.translation, node.parent == no_id ? no_id : local(node.parent));
    }
    add_axes(node);
    add(node.has_reset_scale, node.has_reset_position, node.body.has_value(), node.colliders.size());
    if (node.body) add(node.body->kind, node.body->gravity);
    for (const Collider& collider : node.colliders) {
      add(collider.shape, collider.centre, collider.half_size, collider.long_axis);
      add_lists(collider.points);
    }
  }

  void add_part(const Part& part) {
    const Mesh& mesh = rig_.meshes[part.mesh];
    add_lists(mesh.positions, mesh.triangles, mesh.influences);
    if (const std::optional<SpriteSource>& source = mesh.sprite_source) {
      add_lists(source->path);
      add(source->first_px, source->size_px);
    }
    add(local(part.node), part.node_from_mesh, part.shown_at, part.opacity);
    for (const Joint& joint : part.joints) add(local(joint.node), joint.node_from_mesh);
    for (const ParameterId weight : part.morph_parameters) add_parameter(weight);
    for_each_showing_parameter(part, [&](ParameterId id) { add_parameter(id); });
  }

  void add_clip(const Clip& clip) {
    add_lists(clip.name_in_file());
    add(local(clip.owner), clip.start_s, clip.end_s, clip.fps, clip.loops.has_value(), is_known_loop(clip),
        clip.unkeyed);
    for_each_track_list(clip, [&](const std::vector<Track>& tracks) {
      for (const Track& track : tracks) {
        track.property == Property::parameter ? add_parameter(track.target) : add(local(track.target));
        add(track.property, track.first_component, track.curve.interpolation);
        const Curve& curve = track.curve;
        add_lists(curve.times_s, curve.values, curve.segments, curve.handles, curve.eases);
      }
    });
  }

  [[nodiscard]] std::optional<std::uint64_t> result() const {
    return reaches_out_ ? std::nullopt : std::optional(digest_);
  }

 private:
  void add_bytes(const void* bytes, std::size_t count) {
    digest_ =
        digest_ * 0x100000001B3U ^ std::hash<std::string_view>()({static_cast<const char*>(bytes), count});
  }

  template <typename... Lists>
  void add_lists(const Lists&... lists) {
    (add_bytes(lists.data(), std::span(lists).size_bytes()), ...);
  }

  void add_parameter(ParameterId id) {
    if (id == no_id) return add(id);
    add(parameters_.try_emplace(id, parameters_.size()).first->second, rig_.parameters[id].rest);
  }

  NodeId local(NodeId node) {
    const auto found = std::ranges::lower_bound(nodes_, node);
    reaches_out_ |= found == nodes_.end() || *found != node;
    return static_cast<NodeId>(found - nodes_.begin());
  }

  const Rig& rig_;
  std::span<const NodeId> nodes_;
  std::map<ParameterId, std::size_t> parameters_;
  std::uint64_t digest_ = 0;
  bool reaches_out_ = false;
};

std::vector<NodeId> listed_parents(const Rig& rig) {
  std::vector<NodeId> parents;
  parents.reserve(rig.nodes.size());
  std::unordered_map<std::string, NodeId> by_path;
  for (const Node& node : rig.nodes) {
    parents.push_back(node.parent);
    if (!node.listed_under.empty()) by_path.emplace(node.listed_under, no_id);
  }
  if (by_path.empty()) return parents;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (const auto wanted = by_path.find(node_path(rig, id)); wanted != by_path.end()) wanted->second = id;
  }
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (!rig.nodes[id].listed_under.empty()) parents[id] = by_path[rig.nodes[id].listed_under];
  }
  return parents;
}

}  // namespace

Instances::Instances(const Rig& rig)
    : rig_(rig),
      listed_parent_(listed_parents(rig)),
      children_(rig.nodes.size()),
      parts_(rig.nodes.size()),
      clips_(rig.nodes.size()),
      is_keyed_(rig.nodes.size()) {
  std::vector<NodeId> order;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    (listed_parent_[id] == no_id ? order : children_[listed_parent_[id]]).push_back(id);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    const NodeId id = order[i];
    order.insert(order.end(), children_[id].begin(), children_[id].end());
    if (rig.nodes[id].instance_of != 0) roots_.push_back(id);
  }
  for (std::uint32_t part = 0; part < rig.parts.size(); ++part) parts_[rig.parts[part].node].push_back(part);
  for (std::size_t index = 0; index < rig.clips.size(); ++index) {
    const Clip& clip = rig.clips[index];
    if (clip.owner != no_id) clips_[clip.owner].push_back(index);
    for (const Track& track : clip.tracks) {
      if (track.property != Property::parameter) is_keyed_[track.target] = true;
    }
  }
}

std::vector<NodeId> Instances::roots_above(NodeId node) const {
  std::vector<NodeId> roots;
  for (; node != no_id; node = listed_parent_[node]) {
    if (rig_.nodes[node].instance_of != 0) roots.insert(roots.begin(), node);
  }
  return roots;
}

bool Instances::holds(NodeId top, NodeId node) const {
  while (node != no_id && node != top) node = listed_parent_[node];
  return node != no_id;
}

std::string Instances::path_below(NodeId top, NodeId node) const {
  return node_path(rig_, node).substr(node_path(rig_, top).size());
}

std::vector<NodeId> Instances::nodes_below(NodeId top) const {
  std::vector<NodeId> nodes{top};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::vector<NodeId>& children = children_[nodes[i]];
    nodes.insert(nodes.end(), children.begin(), children.end());
  }
  std::ranges::sort(nodes);
  return nodes;
}

std::vector<std::size_t> Instances::clips_below(NodeId top) const {
  std::vector<std::size_t> clips;
  for (const NodeId node : nodes_below(top)) {
    clips.insert(clips.end(), clips_[node].begin(), clips_[node].end());
  }
  std::ranges::sort(clips);
  return clips;
}

std::optional<std::uint64_t> Instances::digest(NodeId top) const {
  // These may act on any node, or hold one to a place in the world.
  if (!rig_.contacts.empty() || !rig_.deformers.empty() || !rig_.constraints.empty() || rig_.states_floor) {
    return std::nullopt;
  }
  const std::vector<NodeId> nodes = nodes_below(top);
  InstanceDigest digest(rig_, nodes);
  for (NodeId above = rig_.nodes[top].parent; above != no_id; above = rig_.nodes[above].parent) {
    const Node& node = rig_.nodes[above];
    if (node.body || is_keyed_[above]) return std::nullopt;
    const Transform& rest = node.rest;
    const bool only_moves = rest.rotation == Quat(1, 0, 0, 0) && rest.euler_deg == Vec3(0.0) &&
                            rest.scale == Vec3(1.0) && rest.skew_deg == Vec2(0.0) && !node.baked_axes;
    if (!only_moves) digest.add_axes(node);
  }
  for (const NodeId id : nodes) {
    digest.add_node(rig_.nodes[id], id == top);
    for (const std::uint32_t part : parts_[id]) digest.add_part(rig_.parts[part]);
    for (const std::size_t clip : clips_[id]) digest.add_clip(rig_.clips[clip]);
  }
  return digest.result();
}

}  // namespace riglint
