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

/// Formats lay out a bone's axes, and scale it for their units, each in its own way. Where the axes agree in
/// no pose, that is taken to be all that sets them apart at rest.
Mat3 new_axes_from_old(const Versions& versions, const Both<NodeId>& node,
                       std::span<const MeetingPose> poses) {
  const auto turn_in = [&](const MeetingPose& pose) {
    return inverse(versions.placed(new_side, pose[new_side], node[new_side])).value_or(Affine{}).linear *
           pose[old_side].drawn(node[old_side]).linear;
  };
  const auto agree_in = [&](const MeetingPose& pose) {
    return largest(column_lengths(turn_in(pose) - Mat3{1.0})) < same_axes_share;
  };
  const bool same_conventions = versions.share_format() && versions.to_old(new_side) == Mat3{1.0};
  return same_conventions || std::ranges::any_of(poses, agree_in) ? Mat3{1.0} : turn_in(poses.front());
}

}  // namespace

std::vector<JointProbe> joint_probes(const Versions& versions, const NodeMatch& nodes,
                                     const VertexMatch& vertices, std::span<const MeetingPose> poses) {
  const std::vector<bool> wanted = old_nodes_to_probe(versions, nodes, vertices);
  std::vector<JointProbe> probes;
  for (NodeId id = 0; id < wanted.size(); ++id) {
    if (!wanted[id]) continue;
    JointProbe& probe = probes.emplace_back(JointProbe{{id, nodes.partner[old_side][id]}});
    const Vec3 lengths = column_lengths(poses.front()[old_side].drawn(id).linear);
    const Mat3 new_from_old = new_axes_from_old(versions, probe.node, poses);
    for (int axis = 0; axis < versions.rig(old_side).dimensions; ++axis) {
      if (!std::isnormal(lengths[axis])) continue;
      Vec3& point = probe.points[old_side][axis + 1];
      point[axis] = joint_reach * versions.height() / lengths[axis];
      probe.points[new_side][axis + 1] = new_from_old * point;
    }
  }
  return probes;
}

}  // namespace riglint
