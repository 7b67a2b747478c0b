#include "checks/shear/shear_finding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "simulate/code_squash.hpp"

namespace riglint {
namespace {

/// A share that is this near the whole is not worth telling apart from it.
constexpr double least_told_deg = 1;

std::string_view kind_name(SkewKind kind) {
  constexpr std::string_view names[] = {"inherited", "baked", "authored", "directional"};
  return names[static_cast<int>(kind)];
}

/// The headline's angle is always the node's whole skew, which is what a person sees.
void word_skew(const ClipRun& run, const SkewCause& cause, Finding& finding) {
  const SkewedNode& worst = cause.worst();
  const std::string& culprit = run.rig.nodes[worst.worst.culprit].name;
  const std::string scale = vector_text(run.rig, worst.culprit_scale);
  std::string subject = cause_text(finding);
  if (cause.kind == SkewKind::authored) {
    subject = fmt::format("the skew set on {}", culprit);
  } else if (cause.kind == SkewKind::baked) {
    subject = fmt::format("the shear baked into the matrix of {}", finding.cause);
  } else if (cause.source.type != ScaleSource::Type::node && !is_code_squash(run.rig, cause.source)) {
    finding.add(Detail::Kind::reason, fmt::format("it scales {} to {}", culprit, scale));
  } else {
    finding.add(Detail::Kind::scale, scale);
  }
  const Blame& blame = worst.worst;
  const bool is_lesser_cause = blame.whole_deg - blame.skew_deg >= least_told_deg;
  finding.headline = fmt::format("{} {} {} by {:.1f}°", subject, is_lesser_cause ? "helps to skew" : "skews",
                                 finding.node, blame.whole_deg);
  add_frame_detail(finding, worst.worst_frame);
  if (const double own_deg = std::min(blame.skew_deg, blame.alone_deg);
      blame.whole_deg - own_deg >= least_told_deg) {
    finding.add(Detail::Kind::share,
                fmt::format("{:.1f}° of that is its own, and other scales add the rest", own_deg));
  }
  if (cause.kind == SkewKind::directional) {
    finding.add(Detail::Kind::remark, "it reads as a deliberate stretch along a diagonal");
  }
}

bool is_keyed(const ClipRun& run, const SkewCause& cause) {
  return is_off_rest(cause.worst().culprit_scale, run.rig.nodes[cause.worst().worst.culprit].rest_scale());
}

/// The highest skewed nodes. All the others only follow them.
std::vector<std::string> highest_skewed(const Rig& rig, const SkewCause& cause) {
  std::vector<NodeId> skewed;
  skewed.reserve(cause.nodes.size());
  for (const SkewedNode* each : cause.nodes) skewed.push_back(each->worst.node);
  std::ranges::sort(skewed);
  std::vector<std::string> names;
  for (const SkewedNode* each : cause.nodes) {
    const Node& node = rig.nodes[each->worst.node];
    if (!std::ranges::binary_search(skewed, node.parent)) names.push_back(node.name);
  }
  return names;
}

std::vector<Remedy> remedies_for(const ClipRun& run, const SkewCause& cause, const Finding& finding,
                                 const Pops& pops) {
  using enum Remedy::Kind;
  if (cause.kind == SkewKind::baked) return {{apply_transform, finding.cause}};
  if (cause.kind != SkewKind::inherited) return {};
  const RigFacts& facts = run.facts;
  const NodeId culprit = cause.worst().worst.culprit;
  const Program program = program_for(run.rig, finding);
  const std::vector<std::string> highest = highest_skewed(run.rig, cause);
  const auto with_rebake = [&](Remedy::Kind kind) {
    return Remedy{.kind = kind, .node = finding.cause, .rebake = children_moved(facts, culprit)};
  };
  // Any other remedy would leave the children standing where the part appears or vanishes.
  if (cause.source.type == ScaleSource::Type::node && pops.by_own_scale(culprit)) {
    return {{waive, finding.cause}, with_rebake(split_scale)};
  }
  // Only these formats carry the setting to the game.
  const bool can_stop_inheriting = program == Program::spine || program == Program::text_editor;
  const bool is_control = is_squash_control(run, cause);

  std::vector<Remedy> remedies;
  if (cause.source.type == ScaleSource::Type::deformer) {
    remedies.push_back({squash_last, finding.cause});
  } else if (cause.source.type == ScaleSource::Type::node && !is_keyed(run, cause)) {
    remedies.push_back({apply_scale, finding.cause});
  }
  // Under a control, that would take the squash off all that it is there to squash.
  if (can_stop_inheriting && !is_control) remedies.push_back(remedy_for_all(stop_inheriting, highest));
  if (cause.source.type == ScaleSource::Type::constraint) remedies.push_back({scale_evenly, finding.cause});
  if (cause.source.type != ScaleSource::Type::node || !is_keyed(run, cause)) return remedies;

  const bool skews_only_props =
      facts.skins(culprit) && std::ranges::none_of(cause.nodes, [&](const SkewedNode* each) {
        return facts.skins(each->worst.node);
      });
  if (program == Program::text_editor) {
    remedies.push_back({squash_last, finding.cause});
  } else if (skews_only_props) {
    remedies.push_back(remedy_for_all(reparent, highest));
    remedies.back().rebake = highest;
  } else if (is_control || (run.rig.is_engine_scene() && !facts.holds_geometry(culprit))) {
    remedies.push_back(with_rebake(bake_scale));
  } else {
    remedies.push_back(
        with_rebake(facts.skins(culprit) || !facts.has_geometry() ? scale_a_leaf : scale_the_mesh));
    if (program == Program::maya) remedies.push_back(remedy_for_all(stop_inheriting, highest));
  }
  if (finding.frames.front().first == finding.frames.back().last && run.timeline.size() > 1) {
    remedies.push_back({.kind = delete_key, .node = finding.cause, .frame = finding.worst_frame});
  }
  if (is_control) remedies.push_back({waive, finding.cause});
  return remedies;
}

}  // namespace

std::vector<std::string> children_moved(const RigFacts& facts, NodeId parent) {
  std::vector<std::string> names;
  for (const NodeId child : facts.children(parent)) {
    const Node& node = facts.rig().nodes[child];
    const bool is_away =
        node.rest.translation != Vec3{0.0} || facts.is_animated(child) || facts.branches(child) > 0;
    if (is_away && facts.moves_geometry(child)) names.push_back(node.name);
  }
  return names;
}

bool is_squash_control(const ClipRun& run, const SkewCause& cause) {
  return cause.kind == SkewKind::inherited && is_keyed(run, cause) &&
         !run.facts.has_own_geometry(cause.worst().worst.culprit);
}

Finding shear_finding(const ClipRun& run, const SkewCause& cause, const Pops& pops) {
  const SkewedNode& worst = cause.worst();
  Finding finding = new_finding(run, kind_name(cause.kind), cause.source, worst.worst.node);
  for (const SkewedNode* skewed : cause.nodes) {
    finding.frames.insert(finding.frames.end(), skewed->frames.begin(), skewed->frames.end());
    if (run.facts.moves_socket(skewed->worst.node)) finding.measure_version = by_figure_measure;
    if (skewed != &worst) finding.affected.push_back(run.rig.nodes[skewed->worst.node].name);
  }
  merge_frames(finding.frames);
  finding.worst_frame = worst.worst_frame;
  finding.value = worst.worst.skew_deg;
  finding.unit = "degrees";
  if (!is_keyed(run, cause)) {
    finding.keys_line = 0;
    if (run.rig.is_engine_scene()) point_at(finding, finding.cause_place);
  }
  word_skew(run, cause, finding);
  set_remedies(finding, run.rig, remedies_for(run, cause, finding, pops));
  return finding;
}

}  // namespace riglint
