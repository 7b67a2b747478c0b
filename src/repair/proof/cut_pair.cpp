#include "repair/proof/cut_pair.hpp"

#include <algorithm>
#include <cmath>

#include "measure/floor.hpp"
#include "repair/repairs/clip_keys.hpp"

namespace riglint {
namespace {

/// How far an attachment lies from its joint, as a share of the height: about that of a hat from the neck.
constexpr double attachment_reach = 0.2;

/// The same nodes and parts, with the leaves that have come.
RigSubset subset_after(const RigChange& change, const RigSubset& before) {
  const Rig& rig = change.after.rig();
  if (!rig.constraints.empty()) return whole_of(rig);
  RigSubset kept{.deformers = before.deformers};
  for (const NodeId node : before.nodes) {
    kept.nodes.push_back(change.same.nodes[node]);
  }
  for (const std::uint32_t index : before.parts) {
    const Part& part = rig.parts[kept.parts.emplace_back(change.same.parts[index])];
    if (part.joints.empty()) continue;
    for (const std::uint32_t slot : change.after.surface().meshes[part.mesh].used_joints) {
      kept.nodes.push_back(part.joints[slot - 1].node);
    }
  }
  complete(rig, kept);
  return kept;
}

double height_for(const RigFacts& facts, const Figure& figure) {
  for (NodeId node = figure.nodes.front(); figure.is_scenery && node != no_id;
       node = facts.rig().nodes[node].parent) {
    const Figure* owner = facts.figures().of(node);
    if (owner != nullptr && !owner->is_scenery) return std::max(owner->height, figure.height);
  }
  return figure.height;
}

}  // namespace

RigChange::RigChange(const Partition& before_edits, const RigFacts& after_edits)
    : before(before_edits),
      after(after_edits),
      same(before.facts().rig(), after.rig()),
      new_cutters(cutters_of(after.rig())) {}

CutPair::CutPair(const RigChange& change, const IslandList& islands, const KeptIndices& clips,
                 const UneditedClips& unedited)
    : before(change.before.facts(), change.before.subset_of(islands), change.before.cutters(), clips,
             unedited.before),
      after(change.after, subset_after(change, before.kept()), change.new_cutters, clips, unedited.after) {
  const Pose rest = Player(before.rig(), nullptr).pose(0, FrozenScales::everything());
  for (NodeId node = 0; node < rest.nodes.size(); ++node) {
    new_node_of.push_back(after.kept().nodes.in_cut(change.same.nodes[before.kept().nodes[node]]));
    const double reach = attachment_reach * height_at(before.facts(), node);
    reaches.push_back(inverse(rest.drawn(node)).value_or(Affine{Mat3{0.0}}).linear * reach);
  }
  for (const Figure& figure : before.facts().figures().all) {
    heights.push_back(height_for(before.facts(), figure));
    matches.emplace_back();
    new_parts.emplace_back();
    for (const std::uint32_t part : figure.parts) {
      const std::uint32_t now = after.kept().parts.in_cut(change.same.parts[before.kept().parts[part]]);
      matches.back().push_back({part, now});
      new_parts.back().push_back(now);
    }
    std::ranges::sort(new_parts.back());
  }
}

PoseGaps::OfOnePose PoseGaps::add(const CutPair& pair, Snapshot& before, Snapshot& after, int frame) {
  const RigFacts& facts = pair.before.facts();
  const Rig& rig = facts.rig();
  OfOnePose largest_now;
  for (std::size_t i = 0; i < pair.matches.size(); ++i) {
    const Displacement moved = displacement(before, after, pair.matches[i], Mat3{1.0}, pair.heights[i]);
    if (moved.node != no_id) vertices.offer(moved.share_of_height, rig.nodes[moved.node].name, frame);
    largest_now.vertices = std::max(largest_now.vertices, moved.share_of_height);
    if (moved.only_in_a != no_id) switched_part = rig.parts[moved.only_in_a].name;
    if (moved.only_in_b != no_id) switched_part = pair.after.rig().parts[moved.only_in_b].name;
  }
  is_finite &= before.mesh().all_finite() && after.mesh().all_finite();

  attachments.resize(rig.nodes.size());
  for (NodeId node = 0; node < rig.nodes.size(); ++node) {
    const Affine& was = before.pose().drawn(node);
    const Affine& now = after.pose().drawn(pair.new_node_of[node]);
    const Vec3 joint = joint_point(rig, node);
    const Vec3 shift = now * joint - was * joint;
    const Mat3 swing = (now.linear - was.linear) * pair.reaches[node];
    double farthest = 0;
    for (int axis = 0; axis < rig.dimensions; ++axis) {
      farthest = std::max({farthest, glm::length(shift + swing[axis]), glm::length(shift - swing[axis])});
    }
    const double height = height_at(facts, node);
    const std::string& name = rig.nodes[node].name;
    is_finite &= riglint::is_finite(now);
    joints.offer(glm::length(shift) / height, name, frame);
    attachments[node] = std::max(attachments[node], farthest / height);
    largest_now.attachments = std::max(largest_now.attachments, farthest / height);
    if (facts.is_socket(node)) sockets.offer(farthest / height, name, frame);
    if (!facts.has_geometry()) vertices.offer(farthest / height, name, frame);
  }
  return largest_now;
}

}  // namespace riglint
