// Godot leaves alone what a clip has no track for, so a scale that one clip ends on stays through the next.
// One key at rest in each clip without that track stops it, and moves nothing in any other engine.
#include <fmt/format.h>

#include <set>
#include <tuple>
#include <utility>

#include "checks/engine/left_over.hpp"
#include "checks/engine/zeroed.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "repair/repairs/scenes.hpp"
#include "rig/scale.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Only the clips at fault get keys: in a scene, a clip may leave a scale alone on purpose.
Proposals scene_rest_keys(const RepairInput& input, const FindingGroup& group) {
  const Rig& rig = input.rig;
  Proposal proposal;
  std::set<std::tuple<NodeId, NodeId, Property>> in_reset;  // by player
  for (const Finding& finding : group) {
    const std::size_t index = finding.clip_index.value_or(0);
    const Clip& clip = rig.clips[index];
    for (const Track& zero : zeroed_tracks(rig, clip)) {
      if (in_reset.emplace(clip.owner, zero.target, zero.property).second) {
        add_missing_key(input, index, zero.target, zero.property, proposal.edits);
      }
    }
    const ClipKeys own(rig, &clip);
    std::set<NodeId> left;
    for (const Clip& before : rig.clips) {
      if (!may_leak_into(rig, before, clip)) continue;
      const ClipKeys keys(rig, &before);
      for (const Track& track : before.tracks) {
        if (track.property == Property::scale && !own.has(track.target, Property::scale) &&
            input.facts.moves_geometry(track.target) &&
            is_off_rest(keys.at(track.target, before.end_s).scale, rig.nodes[track.target].rest_scale())) {
          left.insert(track.target);
        }
      }
    }
    for (const NodeId node : left) add_missing_key(input, index, node, Property::scale, proposal.edits);
  }
  if (proposal.edits.empty()) return Declined{"the key belongs in RESET, which is not edited in this file"};
  proposal.summary = proposal.edits.size() == 1
                         ? proposal.edits.front().text
                         : fmt::format("add {} at rest", counted(proposal.edits.size(), "key"));
  return std::vector{std::move(proposal)};
}

}  // namespace

Proposals repair_rest_keys(const RepairInput& input, const FindingGroup& group) {
  if (input.rig.is_engine_scene()) return scene_rest_keys(input, group);
  const Rig& rig = input.rig;
  std::vector<bool> is_left_scaled(rig.nodes.size());
  for (const Clip& clip : rig.clips) {
    const ClipKeys keys(rig, &clip);
    for (NodeId node = 0; node < rig.nodes.size(); ++node) {
      if (is_off_rest(keys.at(node, clip.end_s).scale, rig.nodes[node].rest.scale)) {
        is_left_scaled[node] = true;
      }
    }
  }
  Proposal proposal;
  for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
    const ClipKeys keys(rig, &rig.clips[clip]);
    for (NodeId node = 0; node < rig.nodes.size(); ++node) {
      if (!is_left_scaled[node] || keys.has(node, Property::scale)) continue;
      add_rest_key(rig, clip, rest_track(Property::scale, node, rig.nodes[node].rest, rig.dimensions),
                   rig.nodes[node].name, proposal.edits);
    }
  }
  if (proposal.edits.empty()) return Declined{"no clip that lacks the scale track has any keys to add it to"};
  proposal.summary = fmt::format("add {} at rest scale", counted(proposal.edits.size(), "key"));
  return std::vector{std::move(proposal)};
}

}  // namespace riglint
