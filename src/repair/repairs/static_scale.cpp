// An uneven scale that is never animated was meant as a shape, and is applied as a modelling program would.
// Its uneven part K is handed down the subtree, turned into each node's rest axes. It stretches each
// translation on the way, and ends in the inverse binds, or on a leaf under a rigid mesh. Rotation keys stay.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "repair/repairs/square_basis.hpp"
#include "rig/scale.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// Keys and tangents alike, since the map is affine. The track has all three components.
Track stretched_track(Track track, const Affine& stretch) {
  Curve& curve = track.curve;
  const auto map = [&](double& x, double& y, double& z) {
    const Vec3 mapped = stretch * Vec3{x, y, z};
    x = mapped.x;
    y = mapped.y;
    z = mapped.z;
  };
  for (std::size_t at = 0; at < curve.values.size(); at += 3) {
    map(curve.values[at], curve.values[at + 1], curve.values[at + 2]);
    if (curve.handles.empty()) continue;
    Handles* handles = &curve.handles[at];
    map(handles[0].out_value, handles[1].out_value, handles[2].out_value);
    map(handles[0].in_value, handles[1].in_value, handles[2].in_value);
  }
  return track;
}

class ScaleApplier {
 public:
  explicit ScaleApplier(const RepairInput& input)
      : rig_(input.rig),
        facts_(input.facts),
        holdings_(input.holdings),
        has_bind_pose_(input.kinds.has_bind_pose()),
        handed_down_(rig_.nodes.size(), Mat3{1.0}) {
    clips_.reserve(rig_.clips.size());
    for (const Clip& clip : rig_.clips) clips_.emplace_back(rig_, &clip);
  }

  std::vector<Edit> apply_from(NodeId top) {
    for (const NodeId node : subtree(rig_, top)) {
      if (!is_skinned_mesh(facts_, node) || has_bind_pose_) apply(node);
    }
    return std::move(edits_);
  }

 private:
  void apply(NodeId id) {
    const Node& node = rig_.nodes[id];
    const Mat3 from_parent = node.parent == no_id ? Mat3{1.0} : handed_down_[node.parent];
    const Vec3& scale = node.rest_scale();
    const Vec3 uneven =
        is_even(scale, 3) || smallest_size(scale, 3) == 0 ? Vec3{1.0} : glm::abs(scale) / even_part(scale);
    const Mat3 turn = node.bind_turn ? rotation_from_quat(*node.bind_turn) : rest_local(rig_, id).turn;
    const Mat3 left_over = glm::transpose(scale_columns(turn, signs(scale))) * from_parent * turn *
                           scale_columns(node.baked_axes.value_or(Mat3{1.0}), signs(scale) * uneven);
    handed_down_[id] = left_over;

    // At the end of a chain, a mesh's own node can hold a stretch along its axes.
    const Vec3 stretch = diagonal_of(left_over);
    const bool keeps_it = (holdings_[id].holds_rigidly || is_skinned_mesh(facts_, id)) &&
                          facts_.children(id).empty() &&
                          is_same_basis(left_over, scale_columns(Mat3{1.0}, stretch));
    rewrite(id, from_parent, (keeps_it ? stretch : Vec3{1.0}) / uneven);
    if (keeps_it || is_skinned_mesh(facts_, id) || is_same_basis(left_over, Mat3{1.0})) return;
    hand_to_geometry(id, left_over);
  }

  void rewrite(NodeId id, const Mat3& from_parent, const Vec3& scale_factor) {
    const Node& node = rig_.nodes[id];
    const bool moves = !is_same_basis(from_parent, Mat3{1.0});
    // It is the way from the parent's joint to this one that stretches.
    const Vec3 to_joint = rest_local(rig_, id).matrix() * joint_point(rig_, id) - node.rest.translation;
    const Affine stretch =
        about((moves ? joint_point(rig_, node.parent) : Vec3{0.0}) - to_joint, from_parent);
    const bool rescales = !is_same_basis(scale_columns(Mat3{1.0}, scale_factor), Mat3{1.0});
    SetRest rest{.node = id};
    if (const Vec3 moved = stretch * node.rest.translation; moves && moved != node.rest.translation) {
      rest.translation = moved;
    }
    if (rescales) rest.scale = node.rest.scale * scale_factor;
    if (rest.translation || rest.scale || node.baked_axes) {
      edits_.push_back({rest, fmt::format("apply the scale to the rest pose of {}", node.name)});
    }
    for (std::size_t clip = 0; clip < clips_.size(); ++clip) {
      const auto add = [&](Track track) {
        edits_.push_back(track_edit(rig_, clip, std::move(track), "apply the scale to", node.name));
      };
      for (const Track* track : clips_[clip].tracks(id, Property::translation)) {
        if (!moves) break;
        add(stretched_track(track->curve.width == 3 ? *track : whole_translation(clip, id), stretch));
        if (track->curve.width < 3) break;
      }
      for (const Track* track : clips_[clip].tracks(id, Property::scale)) {
        if (rescales) add(scaled_track(*track, [&](double /*time_s*/) { return scale_factor; }));
      }
    }
  }

  /// FBX keys each component by itself.
  [[nodiscard]] Track whole_translation(std::size_t clip, NodeId id) const {
    const Samples samples = clips_[clip].samples_of({&id, 1});
    std::vector<Vec3> values;
    for (const double time_s : samples.times_s()) values.push_back(clips_[clip].at(id, time_s).translation);
    return samples.track(Property::translation, id, values,
                         position_tolerance(facts_, Player(rig_, nullptr).pose(0), id));
  }

  void hand_to_geometry(NodeId id, const Mat3& left_over) {
    const std::string& name = rig_.nodes[id].name;
    Mat3 on_leaf{1.0};
    if (holdings_[id].holds_rigidly) {
      const Mat3 turn = square_basis(left_over, bone_axis(facts_, id));
      const AddLeaf leaf{id, holdings_[id].leaf_name, quat_from_rotation(turn),
                         diagonal_of(glm::transpose(turn) * left_over), joint_point(rig_, id)};
      on_leaf = scale_columns(turn, leaf.scale);
      edits_.push_back({leaf, fmt::format("move the mesh of {} to the new leaf {}", name, leaf.name)});
    }
    // A joint with no weights has its bind changed too, since importers work out the rest pose from all of
    // them.
    if (!holdings_[id].is_joint && !has_bind_pose_) return;
    edits_.push_back({ChangeInverseBinds{id, glm::inverse(on_leaf) * left_over},
                      fmt::format("apply the scale to the bind pose of {}", name)});
  }

  const Rig& rig_;
  const RigFacts& facts_;
  std::span<const Holding> holdings_;
  bool has_bind_pose_;
  std::vector<ClipKeys> clips_;
  std::vector<Mat3> handed_down_;  // K, by node
  std::vector<Edit> edits_;
};

/// Whether the scale reaches this node by a plain product, and can be taken up by its position alone.
bool can_take_scale(const Rig& rig, NodeId id, NodeId top) {
  const Node& node = rig.nodes[id];
  const auto is_layered = [&](const Clip& clip) {
    return id != top && is_keyed_in_layer(clip, id, Property::translation);
  };
  const bool compensates =
      id != top && compensates_scale(node.rest.inherit) && !is_even(rig.nodes[node.parent].rest_scale(), 3);
  const Pivots pivots = node.pivots == no_id ? Pivots{} : rig.pivots[node.pivots];
  const Vec3 apart = pivots.scaling_pivot - pivots.rotation_pivot;
  const bool has_one_pivot =
      glm::length(apart) + glm::length(pivots.scaling_offset) <= 1e-6 * glm::length(pivots.rotation_pivot);
  return !compensates && has_one_pivot && std::ranges::none_of(rig.clips, is_layered);
}

}  // namespace

bool has_static_cause(const RigFacts& facts, const Finding& finding) {
  if (finding.cause_id.type != ScaleSource::Type::node) return false;
  const Node& cause = facts.rig().nodes[finding.cause_id.index];
  return (cause.baked_axes || !is_even(cause.rest_scale(), facts.rig().dimensions)) &&
         !has_keyed_scale(facts, finding.cause_id.index);
}

Proposals repair_static_scale(const RepairInput& input, const FindingGroup& group) {
  const Finding& finding = group.front();
  if (!input.kinds.has(Edit::Kind::change_inverse_binds) || !input.kinds.has(Edit::Kind::add_leaf)) {
    return Declined{"this format has no bind pose to which a scale could be applied"};
  }
  const NodeId top = finding.cause_id.index;
  if (!std::ranges::all_of(subtree(input.rig, top),
                           [&](NodeId id) { return can_take_scale(input.rig, id, top); })) {
    return Declined{"a second pivot, a layer or a compensating joint below it could not take up the scale"};
  }
  return std::vector<Proposal>{
      {.summary = fmt::format("apply the uneven scale of {} to all below it", finding.cause),
       .edits = ScaleApplier(input).apply_from(top),
       .allowance = {.clips = all_clips(input.rig),
                     .moves_rest_pose = true,
                     .vertices = most_unsheared_vertex_share,
                     .contacts = most_unsheared_contact_share}}};
}

}  // namespace riglint
