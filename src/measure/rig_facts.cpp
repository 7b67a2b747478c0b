#include "measure/rig_facts.hpp"

#include <algorithm>
#include <cmath>

#include "measure/keys_off_rest.hpp"
#include "measure/rest_bounds.hpp"
#include "measure/scale_sources.hpp"
#include "measure/scene_figures.hpp"
#include "rig/subset.hpp"
#include "simulate/keys.hpp"
#include "simulate/player.hpp"
#include "support/glob.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A rest scale this small converts no units.
constexpr double least_unit_factor = 1e-7;
/// Without its scale, a hidden prop would be about the size of the scene, and not this many times that.
constexpr double converted_over_scene = 3;

bool matches_in_any_case(std::span<const std::string> patterns, std::string_view name) {
  const std::string lower = ascii_lower(composed(name));
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const std::string wanted = ascii_lower(composed(pattern));
    return name_matches(wanted, lower) || name_matches(wanted, without_namespace(lower));
  });
}

/// All that an artist may have named for a part: itself, its node and its slot.
std::vector<std::string_view> names_of_part(const Rig& rig, const Part& part) {
  std::vector<std::string_view> names{part.name, rig.nodes[part.node].name};
  if (part.shown_by != no_id) names.emplace_back(rig.parameters[part.shown_by].owner);
  return names;
}

/// Round what each node and its descendants move in the rest pose; round the nodes themselves with no mesh.
std::vector<Box> subtree_boxes(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  const Pose pose = Player(rig, nullptr).pose(0, FrozenScales::everything());
  std::vector<Box> boxes(rig.nodes.size());
  PosedMesh posed;
  posed.skin(facts.surface(), pose, Opacity::any);
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    for (std::size_t v = 0; v < piece.mesh->vertex_count; ++v) {
      const Vec3 p = posed.point(piece, v);
      for_each_influence(*piece.part, *piece.mesh, v, [&](NodeId node, double weight) {
        if (weight >= 0.5 && is_finite(p)) boxes[node].add({p, p});
      });
    }
  }
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    if (posed.empty()) boxes[id].add({pose.nodes[id].world.translation, pose.nodes[id].world.translation});
    if (rig.nodes[id].parent != no_id) boxes[rig.nodes[id].parent].add(boxes[id]);
  }
  return boxes;
}

}  // namespace

RigFacts::RigFacts(const Rig& rig, const Roles& roles, Engine engine)
    : rig_(rig),
      engine_(engine),
      nodes_(rig.nodes.size()),
      drawn_parts_(find_drawn_parts(rig)),
      is_scenery_(rig.parts.size()) {
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (const NodeId parent = rig.nodes[id].parent; parent != no_id) {
      nodes_[id].depth = nodes_[parent].depth + 1;
    }
    nodes_[id].is_socket = matches_in_any_case(roles.sockets, rig.nodes[id].name);
  }
  for (const std::uint32_t index : drawn_parts_) {
    is_scenery_[index] =
        std::ranges::any_of(names_of_part(rig, rig.parts[index]),
                            [&](std::string_view name) { return matches_in_any_case(roles.scenery, name); });
  }
  if (rig.is_engine_scene()) {
    const std::vector<NodeId> tops = find_figure_tops(rig).of_node;
    for (const std::uint32_t index : drawn_parts_) {
      const Part& part = rig.parts[index];
      if (tops[part.joints.empty() ? part.node : part.joints.front().node] == no_id) {
        is_scenery_[index] = true;
      }
    }
  }
  // Scenery is scenery to something. A character whose name has "shadow" in it is a figure like any other.
  if (std::ranges::all_of(drawn_parts_, [&](std::uint32_t index) { return is_scenery(index); })) {
    is_scenery_.assign(rig.parts.size(), false);
  }
  find_children();
  find_animated_nodes();
  find_what_nodes_move();
  find_hidden_nodes();
  find_bound_nodes();
}

RigFacts::RigFacts(const RigFacts& whole, const Rig& cut, const RigSubset& kept)
    : rig_(cut),
      engine_(whole.engine_),
      whole_(&whole),
      kept_(&kept),
      drawn_parts_(find_drawn_parts(cut)),
      has_swappable_parts_(whole.has_swappable_parts_) {
  for (const NodeId node : kept.nodes) nodes_.push_back(whole.nodes_[node]);
  for (const std::uint32_t part : kept.parts) is_scenery_.push_back(whole.is_scenery_[part]);
  find_children();
  find_bound_nodes();
}

void RigFacts::find_children() {
  children_.resize(nodes_.size());
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (rig_.nodes[id].parent != no_id) children_[rig_.nodes[id].parent].push_back(id);
  }
}

void RigFacts::find_bound_nodes() {
  std::vector<ScaleSource> bound;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (is_hidden_by(id, rig_.nodes[id].rest.scale)) {
      hidden_at_rest_.push_back({ScaleSource::Type::node, id});
    } else if (rig_.nodes[id].bind_scale) {
      bound.push_back({ScaleSource::Type::node, id});
    }
  }
  rest_pose_held_ = FrozenScales::only(std::move(bound));
}

void RigFacts::find_animated_nodes() {
  const auto read = [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      if (track.property == Property::parameter) continue;
      NodeFacts& node = nodes_[track.target];
      const bool turns = track.property == Property::rotation || track.property == Property::euler_deg;
      const bool shifts = track.property == Property::translation;
      node.is_spun = node.is_spun || spins(rig_, track);
      const bool is_known = turns ? node.is_turned : shifts ? node.is_shifted : node.is_animated;
      if (is_known || !leaves_rest(rig_, track)) continue;
      node.is_shifted |= shifts;
      node.is_animated = true;
      node.is_turned |= turns;
    }
  };
  for (const Clip& clip : rig_.clips) for_each_track_list(clip, read);
  for (const Constraint& constraint : rig_.constraints) {
    for (const NodeId node : constraint.nodes) {
      nodes_[node].is_animated = true;
      nodes_[node].is_turned |= !std::holds_alternative<TransformConstraint>(constraint.rule);
    }
  }
  for (const Deformer& deformer : rig_.deformers) {
    if (deformer.node != no_id) nodes_[deformer.node].is_animated = true;
  }
}

bool RigFacts::is_scale_leaf(NodeId id) const {
  const NodeFacts& node = nodes_[id];
  return (node.skins || node.holds_rigidly) && node.is_animated && !node.is_turned && !node.is_shifted &&
         children_[id].empty() && rig_.nodes[id].rest.translation == Vec3{0.0};
}

void RigFacts::find_what_nodes_move() {
  for (const std::uint32_t index : drawn_parts_) {
    const Part& part = rig_.parts[index];
    const Mesh& mesh = rig_.meshes[part.mesh];
    const bool is_figure = !is_scenery(index);
    for_each_showing_parameter(part, [&](ParameterId) { has_swappable_parts_ = true; });
    if (part.joints.empty() || mesh.influence_starts.empty() ||
        std::ranges::adjacent_find(mesh.influence_starts) != mesh.influence_starts.end()) {
      nodes_[part.node].holds_rigidly = true;
      nodes_[part.node].moves_figure |= is_figure;
    }
    if (part.joints.empty()) continue;
    for (const Influence& influence : mesh.influences) {
      if (influence.weight == 0) continue;
      NodeFacts& joint = nodes_[part.joints[influence.joint].node];
      joint.skins = true;
      joint.moves_figure |= is_figure;
    }
  }
  for (auto id = static_cast<NodeId>(nodes_.size()); id-- > 0;) {
    NodeFacts& node = nodes_[id];
    node.skins |= rig_.nodes[id].stands_for_skinned_bone;
    node.owns |= node.skins || node.holds_rigidly;
    node.moves |= holds_geometry(id);
    node.moves_socket |= node.is_socket;
    node.moves_figure |= node.is_socket;
    if (rig_.nodes[id].parent == no_id) continue;
    NodeFacts& parent = nodes_[rig_.nodes[id].parent];
    const bool is_still_mesh = node.holds_rigidly && !node.is_animated;
    parent.owns |= (is_still_mesh || is_scale_leaf(id)) && node.moves_figure && children_[id].empty();
    parent.moves |= node.moves;
    parent.moves_figure |= node.moves_figure;
    parent.moves_socket |= node.moves_socket;
    parent.branches += node.moves ? 1 : 0;
  }
}

/// A rest scale of 0.001 either hides a prop or turns millimetres into metres. What is left on screen tells
/// which.
void RigFacts::find_hidden_nodes() {
  std::vector<Box> boxes;
  Box whole;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Vec3& scale = rig_.nodes[id].rest_scale();
    const double size = largest_size(scale, rig_.dimensions);
    bool is_shown = size > hiding_scale;
    // A scene is often saved with the playhead on a spawn's first frame.
    const bool is_spawned = !is_shown && rig_.is_engine_scene() && !scale_tracks(id).empty();
    if (!is_shown && !is_spawned && size > least_unit_factor) {
      if (boxes.empty()) {
        boxes = subtree_boxes(*this);
        for (const Box& box : boxes) whole.add(box);
      }
      is_shown = boxes[id].size() >= converted_over_scene * size * whole.size();
    }
    Vec3& limit = nodes_[id].hiding_scale = Vec3{hiding_scale * (is_shown ? size : 1)};
    // A card that is thin along one axis is there to be seen.
    const bool is_card = rig_.dimensions == 3 && glm::dot(glm::step(glm::abs(scale), limit), Vec3{1.0}) == 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis >= rig_.dimensions || (is_card && std::abs(scale[axis]) <= limit[axis])) limit[axis] = -1;
    }
  }
}

bool RigFacts::is_hidden_by(NodeId node, const Vec3& scale) const {
  return largest(nodes_[node].hiding_scale - glm::abs(scale)) >= 0;
}

bool RigFacts::find_hidden(const Pose& pose, std::vector<std::uint8_t>& hidden) const {
  hidden.resize(nodes_.size());
  bool any = false;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const NodeId above = pose.nodes[id].scale_parent;
    const bool is_off =
        is_hidden_by(id, pose.values.nodes[id].scale) || (above != no_id && hidden[above] != 0);
    hidden[id] = is_off ? 1 : 0;
    any |= is_off;
  }
  return any;
}

const Surface& RigFacts::surface() const {
  return surface_.get([this] {
    if (whole_ == nullptr) return Surface(rig_);
    std::vector<WeldedMesh> meshes;
    meshes.reserve(kept_->meshes.size());
    for (const std::uint32_t mesh : kept_->meshes) meshes.push_back(whole_->surface().meshes[mesh]);
    return Surface(rig_, std::move(meshes));
  });
}

const Figures& RigFacts::figures() const {
  return figures_.get(
      [this] { return whole_ == nullptr ? find_figures(*this) : cut_figures(whole_->figures(), *kept_); });
}

const std::vector<ResizingShape>& RigFacts::resizing_shapes() const {
  return resizing_shapes_.get([this] {
    if (whole_ == nullptr) return find_resizing_shapes(*this);
    std::vector<ResizingShape> shapes;
    for (ParameterId id = 0; id < kept_->parameters.size(); ++id) {
      const ResizingShape* shape = shape_of(*whole_, {ScaleSource::Type::morph, kept_->parameters[id]});
      const NodeId node = shape != nullptr ? kept_->nodes.in_cut(shape->node) : no_id;
      if (node != no_id) shapes.push_back({id, node, shape->stretch_per_weight});
    }
    return shapes;
  });
}

const std::vector<const Track*>& RigFacts::scale_tracks(NodeId node) const {
  if (whole_ != nullptr) return whole_->scale_tracks(kept_->nodes[node]);
  return scale_tracks_.get([this] {
    std::vector<std::vector<const Track*>> by_node(nodes_.size());
    for (const Clip& clip : rig_.clips) {
      for (const Track& track : clip.tracks) {
        if (track.property == Property::scale) by_node[track.target].push_back(&track);
      }
    }
    return by_node;
  })[node];
}

double RigFacts::height() const {
  if (whole_ != nullptr) return whole_->height();
  return height_.get([this] {
    PartList parts = drawn_parts_;
    std::erase_if(parts, [&](std::uint32_t part) { return is_scenery(part); });
    Box box = RestBounds(*this).of(parts);
    if (box.empty()) {
      for (const NodePose& node : Player(rig_, nullptr).pose(0, FrozenScales::everything()).nodes) {
        if (is_finite(node.world)) box.add({node.world.translation, node.world.translation});
      }
    }
    return box.size() > 0 ? box.height(rig_.up) : 1.0;
  });
}

void adopt_shown_scales(Rig& rig) {
  const RigFacts facts(rig);
  const std::vector<ScaleSource>& hidden = facts.hidden_at_rest();
  if (hidden.empty()) return;
  std::vector<std::vector<Vec3>> shown(hidden.size());
  Channels values;
  set_rest_values(rig, values);
  for (const Clip& clip : rig.clips) {
    for (const double time_s : {clip.start_s, clip.end_s}) {
      for (const auto& [node, scale] : keyed_scales(rig, clip, time_s, values)) {
        const auto found = std::ranges::lower_bound(hidden, node, {}, &ScaleSource::index);
        if (found != hidden.end() && found->index == node && is_finite(scale) &&
            !facts.is_hidden_by(node, scale)) {
          shown[found - hidden.begin()].push_back(scale);
        }
      }
    }
  }
  for (std::size_t i = 0; i < hidden.size(); ++i) {
    std::optional<Vec3>& bind_scale = rig.nodes[hidden[i].index].bind_scale;
    std::ranges::stable_sort(shown[i], {}, [](const Vec3& scale) { return glm::length(scale); });
    if (!bind_scale && !shown[i].empty()) bind_scale = shown[i][(shown[i].size() - 1) / 2];
  }
}

}  // namespace riglint
