// Godot leaves alone what a clip has no track for, so a scale that one clip ends on stays through the next.
// One key at rest in each clip without that track stops it, and moves nothing in any other engine.
#include <fmt/format.h>

#include <utility>

#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "rig/scale.hpp"
#include "support/text.hpp"

namespace riglint {

Proposals repair_rest_keys(const RepairInput& input, const FindingGroup& /*group*/) {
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
