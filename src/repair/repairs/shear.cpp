// Chooses the cure for shear. A format that can say "scale without shear" is told so, which leaves every key
// as it is. Any other has the subtree re-baked (rebake.hpp), in the faulty clip alone where that is enough.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/rebake.hpp"
#include "repair/repairs/repairs.hpp"
#include "rig/scale.hpp"
#include "simulate/player.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Re-baked joints are exact on their keys, and stray by less than this share of the height between them.
constexpr double most_rebaked_joint_share = 0.01;

/// For each node, the topmost whose uneven scale reaches it in the clip, which may be itself; else none. With
/// no clip, in the rest pose or in any.
std::vector<NodeId> uneven_tops(const Rig& rig, std::optional<std::size_t> clip) {
  std::vector<bool> is_uneven(rig.nodes.size());
  const ClipKeys at_rest(rig, nullptr);
  const std::optional<ClipKeys> one = clip ? std::optional(ClipKeys(rig, &rig.clips[*clip])) : std::nullopt;
  for (NodeId node = 0; node < rig.nodes.size(); ++node) {
    is_uneven[node] = (one ? *one : at_rest).is_uneven(node);
  }
  for (std::size_t index = 0; index < rig.clips.size() && !clip; ++index) {
    const ClipKeys keys(rig, &rig.clips[index]);
    for (const Track& track : rig.clips[index].tracks) {
      if (track.property == Property::scale && keys.is_uneven(track.target)) is_uneven[track.target] = true;
    }
  }
  std::vector<NodeId> tops(rig.nodes.size(), no_id);
  std::vector<NodeId> tops_above(rig.nodes.size(), no_id);
  for (NodeId node = 0; node < rig.nodes.size(); ++node) {
    if (const NodeId parent = rig.nodes[node].parent; parent != no_id) {
      tops_above[node] =
          rig.nodes[node].rest.inherit == Inherit::skip_parent ? tops_above[parent] : tops[parent];
    }
    tops[node] = tops_above[node] == no_id && is_uneven[node] ? node : tops_above[node];
  }
  return tops;
}

/// The topmost nodes with a scale that a child compensates for, at rest or in any clip.
std::vector<NodeId> compensated_tops(const Rig& rig) {
  std::vector<bool> is_scaled(rig.nodes.size());
  std::vector<bool> is_uneven(rig.nodes.size());
  const auto note = [&](const ClipKeys& keys, NodeId node, double time_s) {
    const Vec3 scale = keys.at(node, time_s).scale;
    if (is_off_rest(scale, Vec3{1.0}) || signs(scale) != Vec3{1.0}) is_scaled[node] = true;
    if (!is_even(scale, 3) || signs(scale) != Vec3{1.0}) is_uneven[node] = true;
  };
  for (NodeId node = 0; node < rig.nodes.size(); ++node) note(ClipKeys(rig, nullptr), node, 0);
  for (const Clip& clip : rig.clips) {
    const ClipKeys keys(rig, &clip);
    for (const Track& track : clip.tracks) {
      if (track.property != Property::scale) continue;
      for (const double time_s : track.curve.times_s) note(keys, track.target, time_s);
    }
  }
  std::vector<bool> is_compensated(rig.nodes.size());
  for (const Node& node : rig.nodes) {
    if (node.parent == no_id || !compensates_scale(node.rest.inherit)) continue;
    if ((node.rest.inherit == Inherit::skip_parent ? is_scaled : is_uneven)[node.parent]) {
      is_compensated[node.parent] = true;
    }
  }
  mark_descendants(rig, is_compensated);
  std::vector<NodeId> tops;
  for (NodeId node = 0; node < rig.nodes.size(); ++node) {
    const NodeId parent = rig.nodes[node].parent;
    if (is_compensated[node] && (parent == no_id || !is_compensated[parent])) tops.push_back(node);
  }
  return tops;
}

bool is_of_compensation(const Finding& finding) {
  return is_engine_difference(finding) && finding.kind == "inheritance";
}

/// An engine's difference names only its largest cause, and so calls for every top that has a child.
std::vector<NodeId> tops_to_rebake(const RigFacts& facts, const FindingGroup& group,
                                   std::optional<std::size_t> clip) {
  const std::vector<NodeId> tops = uneven_tops(facts.rig(), clip);
  std::set<NodeId> chosen;
  for (const Finding& finding : group) {
    if (finding.cause_id.type == ScaleSource::Type::node) chosen.insert(tops[finding.cause_id.index]);
  }
  if (std::ranges::any_of(group, is_engine_difference)) {
    for (NodeId node = 0; node < tops.size(); ++node) {
      if (tops[node] == node && facts.branches(node) > 0) chosen.insert(node);
    }
  }
  chosen.erase(no_id);
  return {chosen.begin(), chosen.end()};
}

/// Adds the tops whose shear in that clip and figure is too slight to be a fault. An engine that composes
/// scale in its own way would make more of it, and the clip is being re-baked anyway.
std::vector<NodeId> with_slight_shear(const RigFacts& facts, std::span<const Finding> findings,
                                      std::size_t clip, std::vector<NodeId> chosen) {
  const std::vector<NodeId> tops = uneven_tops(facts.rig(), clip);
  const Figure* figure = facts.figures().of(chosen.front());
  std::map<NodeId, bool> is_slight;
  for (const Finding& finding : findings) {
    if (finding.check != "shear" || finding.clip_index != clip ||
        finding.cause_id.type != ScaleSource::Type::node) {
      continue;
    }
    is_slight.try_emplace(tops[finding.cause_id.index], true).first->second &=
        finding.severity == Severity::note && finding.kind == "inherited";
  }
  for (const auto& [top, slight] : is_slight) {
    if (slight && top != no_id && facts.figures().of(top) == figure && std::ranges::count(chosen, top) == 0) {
      chosen.push_back(top);
    }
  }
  return chosen;
}

Proposal rebake_proposal(const RepairInput& input, std::span<const NodeId> tops,
                         std::optional<std::size_t> clip, Compensation compensation = Compensation::kept) {
  const Rig& rig = input.rig;
  std::vector<Edit> edits = rebake(input, tops, clip, {}, compensation);
  std::vector<std::string> names;
  for (const NodeId top : tops) names.push_back(rig.nodes[top].name);
  const auto leaves = std::ranges::count(edits, Edit::Kind::add_leaf, &Edit::kind);
  return {.summary = fmt::format(
              "bake the scale of {} into the joints below, in {}{}", listed(names),
              clip ? rig.clips[*clip].name : "the rest pose and every clip",
              leaves == 0 ? ""
                          : fmt::format(", with {} for the stretch",
                                        counted(static_cast<std::size_t>(leaves), "new leaf node"))),
          .edits = std::move(edits),
          .allowance = {.clips = clip ? std::vector{*clip} : all_clips(rig),
                        .moves_rest_pose = !clip,
                        .vertices = most_unsheared_vertex_share,
                        .joints = most_rebaked_joint_share,
                        .contacts = most_unsheared_contact_share},
          .replants_from = tops.front()};
}

Proposals rebakes(const RepairInput& input, const FindingGroup& group) {
  const Rig& rig = input.rig;
  const RigFacts& facts = input.facts;
  if (std::ranges::any_of(group, is_of_compensation)) {
    const std::vector<NodeId> tops = compensated_tops(rig);
    if (tops.empty()) return Declined{"the compensated scale does not come from the rig's own nodes"};
    return std::vector{rebake_proposal(input, tops, std::nullopt, Compensation::baked)};
  }
  const std::optional<std::size_t> clip = group.front().clip_index;
  const bool is_one_clip =
      clip && std::ranges::all_of(group, [&](const Finding& each) { return each.clip_index == clip; });
  const std::vector<NodeId> tops = tops_to_rebake(facts, group, is_one_clip ? clip : std::nullopt);
  if (tops.empty()) return Declined{"the uneven scale does not come from the keys of a node"};

  bool has_baked_shear = false;
  bool is_uneven_at_rest = false;
  for (const NodeId top : tops) {
    for (const NodeId node : subtree(rig, top)) {
      has_baked_shear |= rig.nodes[node].baked_axes.has_value();
      is_uneven_at_rest |=
          !facts.children(node).empty() && !is_even(rig.nodes[node].rest.scale, rig.dimensions);
    }
  }
  std::vector<Proposal> proposals;
  if (is_one_clip && !has_baked_shear) {
    const std::vector<NodeId> more = with_slight_shear(facts, input.findings, *clip, tops);
    if (more != tops) proposals.push_back(rebake_proposal(input, more, clip));
    proposals.push_back(rebake_proposal(input, tops, clip));
  }
  if (proposals.empty() || is_uneven_at_rest) {
    proposals.push_back(rebake_proposal(input, tops_to_rebake(facts, group, std::nullopt), std::nullopt));
  }
  return proposals;
}

Allowance own_cure_allowance(const RepairInput& input, const FindingGroup& group) {
  const ScaleSource cause = group.front().cause_id;
  Allowance allowance = wherever_scaled_by(input, cause);
  if (cause.type == ScaleSource::Type::node &&
      !is_even(input.rig.nodes[cause.index].rest.scale, input.rig.dimensions)) {
    allowance = {.clips = all_clips(input.rig), .moves_rest_pose = true};
  }
  allowance.vertices = most_unsheared_vertex_share;
  allowance.contacts = most_unsheared_contact_share;
  return allowance;
}

/// As a last pass, a squash draws the same picture, and no node holds its scale.
Proposal squash_last(const Rig& rig, std::uint32_t index) {
  const Deformer& deformer = rig.deformers[index];
  const Vec3 axis = Player(rig, nullptr).pose(0).nodes[deformer.node].turn * deformer.axis;
  const std::string text = fmt::format("apply {} as a last pass over the vertices", deformer.name);
  return {.summary = text, .edits = {{SetDeformerStage{index, Deformer::Stage::world, axis}, text}}};
}

Proposal inherit_without_shear(const Rig& rig, const FindingGroup& group) {
  std::set<NodeId> skewed;
  for (const Finding& finding : group) {
    skewed.insert(finding.node_id);
    for (const std::string& name : finding.affected) {
      std::ranges::copy(find_nodes(rig, name), std::inserter(skewed, skewed.end()));
    }
  }
  Proposal proposal;
  std::vector<std::string> names;
  for (const NodeId node : skewed) {
    if (node == no_id || rig.nodes[node].rest.inherit != Inherit::full) continue;
    names.push_back(rig.nodes[node].name);
    proposal.edits.push_back({SetInherit{node, Inherit::decompose},
                              fmt::format("let {} inherit scale without shear", names.back())});
  }
  proposal.summary = fmt::format("let {} inherit scale without shear", listed(names));
  return proposal;
}

Proposals own_cures(const RepairInput& input, const FindingGroup& group) {
  const ScaleSource cause = group.front().cause_id;
  std::vector<Proposal> proposals;
  if (cause.type == ScaleSource::Type::deformer &&
      input.rig.deformers[cause.index].stage == Deformer::Stage::node) {
    proposals.push_back(squash_last(input.rig, cause.index));
  }
  proposals.push_back(inherit_without_shear(input.rig, group));
  if (proposals.back().edits.empty()) proposals.pop_back();
  if (proposals.empty()) return Declined{"the skewed nodes already have an inherit mode of their own"};
  const Allowance allowance = own_cure_allowance(input, group);
  for (Proposal& proposal : proposals) proposal.allowance = allowance;
  return proposals;
}

}  // namespace

std::vector<FindingGroup> shear_groups(const Rig& rig, std::span<const Finding> findings) {
  std::map<std::size_t, ClipKeys> keys_by_clip;
  std::vector<NodeId> tops_in_any;
  const auto top_of = [&](const Finding& finding, std::optional<std::size_t> clip) {
    ScaleSource top{ScaleSource::Type::node};
    if (!clip) {
      if (tops_in_any.empty()) tops_in_any = uneven_tops(rig, clip);
      top.index = tops_in_any[finding.cause_id.index];
      return top;
    }
    const ClipKeys& keys = keys_by_clip.try_emplace(*clip, rig, &rig.clips[*clip]).first->second;
    for (NodeId node = finding.cause_id.index; node != no_id; node = rig.nodes[node].parent) {
      if (keys.is_uneven(node)) top.index = node;
    }
    return top;
  };
  std::set<ScaleSource> sheared_at_rest;
  std::set<std::optional<std::size_t>> drawn_differently;
  for (const Finding& finding : findings) {
    if (finding.cause_id.type != ScaleSource::Type::node || is_of_compensation(finding)) continue;
    if (!finding.clip_index) sheared_at_rest.insert(top_of(finding, std::nullopt));
    if (is_engine_difference(finding)) drawn_differently.insert(finding.clip_index);
  }
  const auto key_of = [&](const Finding& finding) -> std::pair<std::optional<std::size_t>, ScaleSource> {
    if (finding.cause_id.type != ScaleSource::Type::node) return {std::nullopt, finding.cause_id};
    // The way of inheriting is the node's, and changes for every clip at once.
    if (is_of_compensation(finding)) return {std::nullopt, ScaleSource{}};
    if (!sheared_at_rest.empty() && sheared_at_rest.contains(top_of(finding, std::nullopt))) {
      return {std::nullopt, top_of(finding, std::nullopt)};
    }
    return {finding.clip_index, drawn_differently.contains(finding.clip_index)
                                    ? ScaleSource{}
                                    : top_of(finding, finding.clip_index)};
  };
  return grouped_by(findings, key_of);
}

Proposals repair_shear(const RepairInput& input, const FindingGroup& group) {
  return input.kinds.has(Edit::Kind::set_inherit) ? own_cures(input, group) : rebakes(input, group);
}

}  // namespace riglint
