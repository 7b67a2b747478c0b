#include "compare/meeting_poses.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/player.hpp"

namespace riglint {
namespace {

/// A change seldom touches the starts of more clips than this without touching them all.
constexpr std::size_t most_clip_starts = 3;

Pose plain_rest_pose(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  // A scale of zero would put all of a part's vertices in one place.
  Clip unhide;
  for (const ScaleSource& hidden : facts.hidden_at_rest()) {
    unhide.tracks.push_back({Property::scale, hidden.index, 0, constant_curve({1, 1, 1})});
  }
  Pose pose = Player(rig, unhide.tracks.empty() ? nullptr : &unhide)
                  .pose(0, FrozenScales::all_but(facts.hidden_at_rest()));
  for (const Part& part : rig.parts) {
    for (const ParameterId morph : part.morph_parameters) {
      if (morph != no_id) pose.values.parameters[morph] = 0;
    }
  }
  return pose;
}

Pose start_pose(const Rig& rig, std::size_t clip) {
  return Player(rig, &rig.clips[clip]).pose(rig.clips[clip].start_s);
}

double overall_size(const Affine& a) { return std::cbrt(std::abs(glm::determinant(a.linear))); }

Pose moved_to_old_skeleton(const Versions& versions, const MeetingPose& rest,
                           std::span<const NodeId> old_node_of, bool bones_only) {
  const RigFacts& facts = versions.facts(new_side);
  const Affine new_from_old{glm::inverse(versions.to_old(new_side))};
  Pose pose = rest[new_side];
  pose.passes.clear();
  std::vector<Affine> shifts(pose.nodes.size());  // what was done to each node, for those below it to follow
  for (NodeId id = 0; id < pose.nodes.size(); ++id) {
    const Affine& own = rest[new_side].drawn(id);
    Affine& world = pose.nodes[id].world;
    if (old_node_of[id] == no_id || (bones_only && !facts.skins(id) && !facts.is_animated(id))) {
      if (const NodeId parent = facts.rig().nodes[id].parent; parent != no_id) shifts[id] = shifts[parent];
      world = shifts[id] * own;
      continue;
    }
    world = new_from_old * rest[old_side].drawn(old_node_of[id]);
    if (bones_only && overall_size(world) > 0) world.linear *= overall_size(own) / overall_size(world);
    shifts[id] = world * inverse(own).value_or(Affine{});
  }
  return pose;
}

}  // namespace

std::vector<MeetingPose> meeting_poses(const Versions& versions, std::span<const ClipPair> clips) {
  std::vector<MeetingPose> poses{
      {plain_rest_pose(versions.facts(old_side)), plain_rest_pose(versions.facts(new_side))}};
  const auto add = [&](const ClipPair& pair) {
    poses.push_back({start_pose(versions.rig(old_side), pair[old_side]),
                     start_pose(versions.rig(new_side), pair[new_side])});
  };
  std::ranges::for_each(clips.first(std::min(clips.size(), most_clip_starts)), add);
  if (clips.empty() && !versions.rig(old_side).clips.empty() && !versions.rig(new_side).clips.empty()) {
    add({0, 0});
  }
  return poses;
}

std::vector<MeetingPose> on_old_skeleton(const Versions& versions, const MeetingPose& rest,
                                         std::span<const NodeId> old_node_of) {
  return {{rest[old_side], moved_to_old_skeleton(versions, rest, old_node_of, false)},
          {rest[old_side], moved_to_old_skeleton(versions, rest, old_node_of, true)}};
}

}  // namespace riglint
