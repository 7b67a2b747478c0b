// Of the routes that carry one scale, the topmost stays, since it reaches all that the animator meant to
// squash. The others go back to rest in that clip.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "measure/rig_facts.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "rig/scale.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A remedy names its nodes, and names may repeat: these are the ones under a node that keeps the scale.
std::set<NodeId> repeating_nodes(const Rig& rig, const Finding& finding, const Remedy& remedy) {
  std::vector<bool> is_under(rig.nodes.size());
  for (const NodeId top : find_nodes(rig, remedy.keeps)) {
    is_under[top] = is_within(rig, finding.cause_id.index, top);
  }
  const std::vector<bool> is_top = is_under;
  mark_descendants(rig, is_under);
  std::set<NodeId> nodes{finding.cause_id.index};
  std::vector<std::string> names = remedy.others;
  names.push_back(remedy.node);
  for (const std::string& name : names) {
    for (const NodeId node : find_nodes(rig, name)) {
      if (is_under[node] && !is_top[node]) nodes.insert(node);
    }
  }
  return nodes;
}

bool hides_or_mirrors(const Rig& rig, const Track& track) {
  const Vec3& rest = rig.nodes[track.target].rest.scale;
  for (std::size_t at = 0; at < track.curve.values.size(); ++at) {
    const double at_rest = rest[static_cast<int>(track.first_component + at % track.curve.width)];
    if (at_rest == 0 || track.curve.values[at] / at_rest <= hiding_scale) return true;
  }
  return false;
}

Proposals reset_nodes(const Rig& rig, std::size_t clip, const std::set<NodeId>& nodes,
                      std::string_view keeps) {
  const ClipKeys keys(rig, &rig.clips[clip]);
  Proposal proposal{.allowance = {.clips = {clip}}};
  std::vector<std::string> names;
  for (const NodeId node : nodes) {
    const std::string& name = rig.nodes[node].name;
    const std::vector<const Track*> tracks = keys.tracks(node, Property::scale);
    if (tracks.empty()) continue;
    if (std::ranges::any_of(tracks, [&](const Track* track) { return hides_or_mirrors(rig, *track); })) {
      return Declined{fmt::format("the scale keys of {} also hide or mirror it", name)};
    }
    names.push_back(name);
    proposal.edits.push_back({RemoveTrack{clip, Property::scale, node},
                              fmt::format("reset the scale of {} in {}", name, rig.clips[clip].name)});
  }
  if (names.empty()) return Declined{"the second scale does not come from keys"};
  proposal.summary = fmt::format("reset the scale of {} in {}, and keep that of {}", listed(names),
                                 rig.clips[clip].name, keeps);
  return std::vector{std::move(proposal)};
}

/// The keyed amount of a squash, or the weight of a shape key.
Proposals reset_parameter(const Rig& rig, const Finding& finding) {
  const std::size_t clip = finding.clip_index.value_or(0);
  ParameterId parameter = finding.cause_id.index;
  if (finding.cause_id.type == ScaleSource::Type::deformer) {
    const Deformer& deformer = rig.deformers[finding.cause_id.index];
    if (deformer.follows_motion()) {
      return Declined{
          fmt::format("motion drives the deformer {}, so it has no keys to take away", deformer.name)};
    }
    parameter = deformer.amount;
  }
  const std::string text = fmt::format("reset the keys of {} in {}", finding.cause, finding.clip);
  return std::vector<Proposal>{
      {text, {{RemoveTrack{clip, Property::parameter, parameter}, text}}, {.clips = {clip}}}};
}

}  // namespace

Proposals repair_double_scale(const RepairInput& input, const FindingGroup& group) {
  const Finding& finding = group.front();
  if (finding.cause_id.type != ScaleSource::Type::node) return reset_parameter(input.rig, finding);
  const Remedy* remedy = remedy_of(finding, Remedy::Kind::remove_scale);
  if (remedy == nullptr) return Declined{"the second scale does not come from keys"};
  return reset_nodes(input.rig, finding.clip_index.value_or(0), repeating_nodes(input.rig, finding, *remedy),
                     remedy->keeps);
}

}  // namespace riglint
