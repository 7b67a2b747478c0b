#include "compare/joint_probes.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

/// How far from a joint its points are, as a share of the height: about the length of a hand.
constexpr double joint_reach = 0.1;
/// Axes this near, as a share of their length, are the same axes.
constexpr double same_axes_share = 0.01;

std::vector<bool> old_nodes_to_probe(const Versions& versions, const NodeMatch& nodes,
                                     const VertexMatch& vertices) {
  const bool has_mesh = versions.facts(old_side).has_geometry() || versions.facts(new_side).has_geometry();
  std::vector<bool> wanted(versions.rig(old_side).nodes.size());
  for (const std::size_t side : both_sides) {
    for (NodeId id = 0; id < versions.rig(side).nodes.size(); ++id) {
      const bool is_kept = nodes.partner[side][id] != no_id;
      const bool stands_in = vertices.moves_unmatched[side][id] ||
                             (is_kept && (!has_mesh || versions.facts(side).is_socket(id)));
      if (stands_in && nodes.in_old(side, id) != no_id) wanted[nodes.in_old(side, id)] = true;
    }
  }
  return wanted;
}

/// By node: whether it is a bone or a marker. A node that only groups meshes is neither.
std::vector<bool> find_bones_and_markers(const RigFacts& facts) {
  std::vector<bool> is_bone = skin_joints(facts.rig());
  for (NodeId id = 0; id < is_bone.size(); ++id) {
    is_bone[id] =
        (is_bone[id] || facts.is_animated(id) || !facts.moves_geometry(id)) && !is_bone_tip(facts, id);
  }
  return is_bone;
}

/// By node: whether it is the node of a part, or has weights.
std::vector<bool> find_mesh_holders(const RigFacts& facts) {
  std::vector<bool> holds(facts.rig().nodes.size());
  for (NodeId id = 0; id < holds.size(); ++id) holds[id] = facts.skins(id);
  for (const Part& part : facts.rig().parts) holds[part.node] = true;
  return holds;
}

/// Exporters lay out a bone's axes, and scale it for their units, each in its own way. Where the axes agree
/// in no pose, one pose is taken to show all that sets them apart.
class AxisCalibration {
 public:
  AxisCalibration(const Versions& versions, const NodeMatch& nodes, std::span<const MeetingPose> poses)
      : versions_(versions), poses_(poses) {
    share_conventions_ = versions.share_format() && versions.to_old(new_side) == Mat3{1.0};
    for (NodeId id = 0; id < nodes.partner[old_side].size() && !are_reoriented_; ++id) {
      const Both<NodeId> node{id, nodes.partner[old_side][id]};
      are_reoriented_ = node[new_side] != no_id && versions.facts(old_side).skins(id) && !ever_agree(node);
    }
  }

  [[nodiscard]] Mat3 new_from_old(const JointProbe& probe) const {
    const bool is_trusted = share_conventions_ && !(probe.is_bare && are_reoriented_);
    if (is_trusted || ever_agree(probe.node)) return Mat3{1.0};
    // Two formats need not have one rest pose, but they start a clip alike.
    if (probe.is_bare && !versions_.share_format() && poses_.size() > 1) {
      if (const Mat3 turn = turn_in(poses_[1], probe.node); std::isnormal(glm::determinant(turn))) {
        return turn;
      }
    }
    return turn_in(poses_.front(), probe.node);
  }

 private:
  [[nodiscard]] Mat3 turn_in(const MeetingPose& pose, const Both<NodeId>& node) const {
    return inverse(versions_.placed(new_side, pose[new_side], node[new_side])).value_or(Affine{}).linear *
           pose[old_side].drawn(node[old_side]).linear;
  }

  [[nodiscard]] bool ever_agree(const Both<NodeId>& node) const {
    return std::ranges::any_of(poses_, [&](const MeetingPose& pose) {
      return largest(column_lengths(turn_in(pose, node) - Mat3{1.0})) < same_axes_share;
    });
  }

  const Versions& versions_;
  std::span<const MeetingPose> poses_;
  bool share_conventions_ = false;
  bool are_reoriented_ = false;  // the joints that have weights
};

}  // namespace

std::vector<JointProbe> joint_probes(const Versions& versions, const NodeMatch& nodes,
                                     const VertexMatch& vertices, std::span<const MeetingPose> poses) {
  const std::vector<bool> stands_in = old_nodes_to_probe(versions, nodes, vertices);
  const Both<std::vector<bool>> is_bone{find_bones_and_markers(versions.facts(old_side)),
                                        find_bones_and_markers(versions.facts(new_side))};
  const Both<std::vector<bool>> holds_mesh{find_mesh_holders(versions.facts(old_side)),
                                           find_mesh_holders(versions.facts(new_side))};
  const AxisCalibration axes(versions, nodes, poses);
  std::vector<JointProbe> probes;
  for (NodeId id = 0; id < stands_in.size(); ++id) {
    const NodeId partner = nodes.partner[old_side][id];
    const bool may_carry_a_prop = partner != no_id && (is_bone[old_side][id] || is_bone[new_side][partner]) &&
                                  !holds_mesh[old_side][id] && !holds_mesh[new_side][partner];
    if (!stands_in[id] && !may_carry_a_prop) continue;
    JointProbe& probe = probes.emplace_back(
        JointProbe{.node = {id, partner}, .height = versions.height_at_node(id), .is_bare = !stands_in[id]});
    const Vec3 lengths = column_lengths(poses.front()[old_side].drawn(id).linear);
    const Mat3 new_from_old = axes.new_from_old(probe);
    for (int axis = 0; axis < versions.rig(old_side).dimensions; ++axis) {
      if (!std::isnormal(lengths[axis])) continue;
      Vec3& point = probe.points[old_side][axis + 1];
      point[axis] = joint_reach * probe.height / lengths[axis];
      probe.points[new_side][axis + 1] = new_from_old * point;
    }
  }
  return probes;
}

}  // namespace riglint
