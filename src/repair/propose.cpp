#include "repair/propose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>

#include "checks/anchor/anchor_finding.hpp"
#include "checks/engine/import.hpp"
#include "checks/registry.hpp"
#include "formats/editor.hpp"
#include "measure/another_pose.hpp"
#include "measure/scale_sources.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"
#include "repair/repairs/scenes.hpp"

namespace riglint {
namespace {

struct Fixability {
  Fixable fixable = Fixable::yes;
  std::string_view reason;
};

Fixability never(std::string_view reason) { return {Fixable::no, reason}; }

Fixability unless_meant(bool may_be_meant) {
  return may_be_meant ? Fixability{Fixable::with_all} : Fixability{};
}

Fixability shear_fixability(const Finding& finding, EditKinds kinds) {
  if (kinds.keeps_tree()) {
    if (remedy_of(finding, Remedy::Kind::bake_scale) == nullptr) {
      return never("it takes a new node or another parent, and scripts may rely on the tree as it is");
    }
    return unless_meant(remedy_of(finding, Remedy::Kind::waive) != nullptr);
  }
  const bool has_own_cures = kinds.has(Edit::Kind::set_inherit);
  if (!has_own_cures && !kinds.has(Edit::Kind::add_leaf)) {
    return never("shear takes more than keys to repair, and only keys are edited in this format");
  }
  if (!has_own_cures && finding.cause_id.type != ScaleSource::Type::node) {
    return never("the uneven scale does not come from the keys of a node");
  }
  if (!has_own_cures && !finding.displacement) {
    return never(
        "the file has no mesh, and the repair must add joints to the skin; link it to its mesh with "
        "clips_from, and repair that");
  }
  if (!is_engine_difference(finding)) return unless_meant(remedy_of(finding, Remedy::Kind::waive) != nullptr);
  return has_own_cures ? never("this format has no leaves to which the scale could move") : Fixability{};
}

Fixability pivot_fixability(const Finding& finding) {
  if (remedy_of(finding, Remedy::Kind::ease_scale) != nullptr) {
    return never(
        "the cause carries only part of the figure, which would come off the rest if it were moved to suit "
        "its contact");
  }
  if (remedy_of(finding, Remedy::Kind::scale_the_picture) != nullptr) {
    return never(
        "the scale is on a body or its collider, which position keys would pin or move; scale a child that "
        "holds only the picture");
  }
  // Only the game knows whether a clip plays on the floor.
  return unless_meant(finding.kind == anchor_kind_name(Anchor::Kind::inferred));
}

Fixability skin_fixability(const Finding& finding, EditKinds kinds) {
  if (remedy_of(finding, Remedy::Kind::rebind_skin) != nullptr) {
    return never("the matrices are not simply transposed, so what they should be is not known");
  }
  const bool is_of_weights = remedy_of(finding, Remedy::Kind::normalise_weights) != nullptr;
  return kinds.has(is_of_weights ? Edit::Kind::normalise_weights : Edit::Kind::transpose_inverse_binds)
             ? Fixability{}
             : never("skins are not edited in this format");
}

/// The cure is no edit to the model, so it goes by no format. `ImportFixer` makes it.
Fixability import_fixability(const Finding& finding) {
  if (remedy_of(finding, Remedy::Kind::import_first) != nullptr) {
    return never(
        "the model has no .import yet, and Godot may refuse one that it did not write; open the project in "
        "Godot, and run fix again");
  }
  if (remedy_of(finding, Remedy::Kind::change_import_settings) == nullptr) {
    return never("the import settings are already the best for this file");
  }
  return unless_meant(finding.severity == Severity::note);
}

Fixability fixability(const Finding& finding, EditKinds kinds) {
  if (finding.cause_type == "squash") return never("it is the game's code that must change");
  if (is_cured_on_import(finding)) return import_fixability(finding);
  if (const Remedy* key = remedy_of(finding, Remedy::Kind::key_rest_scale);
      key != nullptr && !key->settings.empty()) {
    return never(
        "Godot's import would drop a key at rest; untick Remove Immutable Tracks for the clip's file, and "
        "run fix again");
  }
  using Cause = ScaleSource::Type;
  const Cause cause = finding.cause_id.type;
  const std::optional<RepairStage> stage = stage_of(finding);
  if (kinds.empty()) {
    return never(cause == Cause::deformer ? "its deformer is in riglint.toml, which is not rewritten"
                 : stage == RepairStage::shear && finding.edit_place.document != finding.cause_place.document
                     ? "it needs a new bone in the rig's own file, whose format is not rewritten"
                     : kinds.why_none);
  }
  if (finding.severity == Severity::note) return never("it is only a note");
  if (is_engine_difference(finding) && finding.kind == "scale-dropped") {
    return never("the engine plays no scale keys on these joints, so no edit could keep the squash");
  }
  if (is_engine_difference(finding) && finding.kind == "collider") {
    return never(
        "the scale must move to a child that holds only the picture, and scripts may rely on the tree as it "
        "is");
  }
  if (!stage) return never("there is no repair for this kind of finding");
  if (cause == Cause::constraint) return never("its cause is a constraint, and constraints are not edited");
  switch (*stage) {
    case RepairStage::skin: return skin_fixability(finding, kinds);
    case RepairStage::static_scale:
    case RepairStage::shear: return shear_fixability(finding, kinds);
    case RepairStage::pivot: return pivot_fixability(finding);
    case RepairStage::double_scale: return unless_meant(finding.severity != Severity::error);
    case RepairStage::drift:
    case RepairStage::held:
      if (cause == Cause::morph) {
        return never("its cause is a shape key, whose weights draw a shape as well as a size");
      }
      if (cause == Cause::deformer) return never("its cause is a deformer, whose amounts are not rewritten");
      return unless_meant(remedy_of(finding, Remedy::Kind::waive) != nullptr);
    case RepairStage::seam:
      if (cause == Cause::morph) return never("its cause is a shape key, whose weights are not rewritten");
      if (finding.value <= another_pose_share) break;
      return never("it ends in another pose, and only an animator can say how it should get back");
    case RepairStage::rest_frame:
    case RepairStage::wrap:
    case RepairStage::overshoot:
    case RepairStage::rest_keys: break;
  }
  return {};
}

Proposals propose_in_stage(const RepairInput& input, RepairStage stage, const FindingGroup& group) {
  switch (stage) {
    case RepairStage::skin: return repair_skin(input, group);
    case RepairStage::rest_frame: return repair_rest_frame(input, group);
    case RepairStage::wrap: return repair_wrap(input, group);
    case RepairStage::static_scale: return repair_static_scale(input, group);
    case RepairStage::double_scale: return repair_double_scale(input, group);
    case RepairStage::drift: return repair_drift(input, group);
    case RepairStage::held: return repair_held(input, group);
    case RepairStage::overshoot: return repair_overshoot(input, group);
    case RepairStage::seam: return repair_seam(input, group);
    case RepairStage::pivot: return repair_pivot(input, group);
    case RepairStage::shear: return repair_shear(input, group);
    case RepairStage::rest_keys: break;
  }
  return repair_rest_keys(input, group);
}

}  // namespace

std::optional<RepairStage> stage_of(const Finding& finding) {
  switch (kind_of(finding).repair) {
    case RepairKind::none: break;
    case RepairKind::skin: return RepairStage::skin;
    case RepairKind::rest_frame: return RepairStage::rest_frame;
    case RepairKind::wrap: return RepairStage::wrap;
    case RepairKind::double_scale: return RepairStage::double_scale;
    case RepairKind::drift: return RepairStage::drift;
    case RepairKind::held: return RepairStage::held;
    case RepairKind::overshoot: return RepairStage::overshoot;
    case RepairKind::seam: return RepairStage::seam;
    case RepairKind::pivot: return RepairStage::pivot;
    case RepairKind::shear: return RepairStage::shear;
    case RepairKind::rest_keys: return RepairStage::rest_keys;
  }
  return std::nullopt;
}

const Document& document_to_repair(const Rig& rig, const Finding& finding) {
  // Shear is cured on the nodes, wherever their keys are.
  return rig.document_of(stage_of(finding) == RepairStage::shear ? finding.cause_place : finding.edit_place);
}

EditKinds edit_kinds_for(const Rig& rig, const Finding& finding) {
  const EditKinds kinds = edit_kinds(document_to_repair(rig, finding).origin);
  return rig.is_engine_scene() ? kinds.with_kept_tree() : kinds;
}

Fixable fixable(const Finding& finding, EditKinds kinds) { return fixability(finding, kinds).fixable; }

std::string why_not_tried(const Finding& finding, EditKinds kinds) {
  return std::string(fixability(finding, kinds).reason);
}

std::vector<FindingGroup> groups_in_stage(const RigFacts& facts, RepairStage stage,
                                          std::span<const Finding> findings) {
  const bool is_static = stage == RepairStage::static_scale;
  std::vector<Finding> own;
  std::ranges::copy_if(findings, std::back_inserter(own), [&](const Finding& finding) {
    return is_static ? stage_of(finding) == RepairStage::shear && has_static_cause(facts, finding)
                     : stage_of(finding) == stage;
  });
  if (stage == RepairStage::shear) return shear_groups(facts.rig(), own);
  return grouped_by(own, [&](const Finding& finding) {
    // These edit the rig, and so every clip at once.
    const bool spans_clips = is_static || remedy_of(finding, Remedy::Kind::move_deformer_pivot) != nullptr;
    if (stage == RepairStage::rest_keys) return std::pair(std::optional<std::size_t>(), ScaleSource{});
    return std::pair(spans_clips ? std::nullopt : finding.clip_index, finding.cause_id);
  });
}

std::vector<NodeId> tops_of(const RigFacts& facts, RepairStage stage, const FindingGroup& group) {
  // These findings name only the largest of their causes.
  if (stage == RepairStage::skin || stage == RepairStage::rest_frame || stage == RepairStage::seam ||
      std::ranges::any_of(group, is_engine_difference)) {
    return {no_id};
  }
  const Rig& rig = facts.rig();
  std::vector<NodeId> tops;
  for (const Finding& finding : group) {
    if (finding.node_id != no_id) tops.push_back(finding.node_id);
    tops.push_back(scaled_node(facts, finding.cause_id));
    for (NodeId node = tops.back(); node != no_id; node = rig.nodes[node].parent) {
      if (rig.nodes[node].baked_axes || !is_even(rig.nodes[node].rest.scale, rig.dimensions) ||
          has_keyed_scale(facts, node)) {
        tops.back() = node;
      }
    }
  }
  return tops;
}

Proposals propose(const RepairInput& input, RepairStage stage, const FindingGroup& group) {
  for (const Finding& finding : group) {
    if (fixable(finding, input.kinds) == Fixable::no) return Declined{why_not_tried(finding, input.kinds)};
    // A pivot is put right by position keys, which can lie under any scale.
    if (stage != RepairStage::pivot && finding.clip_index &&
        finding.cause_id.type == ScaleSource::Type::node &&
        is_keyed_in_layer(input.rig.clips[*finding.clip_index], finding.cause_id.index, Property::scale)) {
      return Declined{
          fmt::format("the scale of {} is keyed on a layer of {}, which could not be kept; merge the layers, "
                      "or export with Bake Animation",
                      finding.cause, finding.clip)};
    }
  }
  const bool edits_one_clip = stage != RepairStage::skin && stage != RepairStage::static_scale &&
                              stage != RepairStage::shear && stage != RepairStage::rest_keys;
  if (edits_one_clip && !group.front().clip_index) {
    return Declined{"it is in the rest pose, which has no keys"};
  }
  Proposals proposals = propose_in_stage(input, stage, group);
  auto* offered = std::get_if<std::vector<Proposal>>(&proposals);
  return offered != nullptr && input.rig.is_engine_scene() ? fitted_to_scene(input, std::move(*offered))
                                                           : proposals;
}

}  // namespace riglint
