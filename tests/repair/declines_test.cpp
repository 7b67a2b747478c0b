// Each reason for which no repair is proposed.
#include "repair/proposing.hpp"

namespace riglint::testing {
namespace {

using Cause = ScaleSource::Type;

/// A body with a limb and a shape key, whose clip keys only a turn; and a deformer.
Rig unscaled_rig() {
  Rig rig = RigBuilder()
                .bone("body")
                .box(-1, 0, 1, 2)
                .bone("limb", "body")
                .inherit(Inherit::no_scale)
                .box(0, 0, 1, 1)
                .clip("turn")
                .key_turn_deg("limb", {{0, 0}, {5, 10}, {10, 0}})
                .build();
  rig.deformers.push_back({.name = "jelly", .amount = add_parameter(rig, {"jelly", "amount", 1})});
  return rig;
}

Finding fault(std::string check, std::string kind, Cause cause = Cause::node,
              std::vector<Remedy> remedies = {}) {
  Finding finding;
  finding.check = std::move(check);
  finding.kind = std::move(kind);
  finding.severity = Severity::error;
  finding.clip_index = 0;
  finding.cause = "body";
  finding.cause_id = {cause, 0};
  finding.node_id = 1;
  finding.displacement = 0.1;
  finding.remedies = std::move(remedies);
  return finding;
}

template <typename Change>
Finding but(Finding finding, Change change) {
  change(finding);
  return finding;
}

std::string reason_for(const Finding& finding, EditKinds kinds, const Rig& rig = unscaled_rig(),
                       std::optional<RepairStage> stage = {}) {
  ThreadPool pool(1);
  const RigFacts facts(rig);
  const Proposals proposals =
      propose({rig, facts, {}, kinds, pool, {}, find_holdings(facts)},
              stage.value_or(stage_of(finding).value_or(RepairStage::pivot)), {finding});
  return std::get<Declined>(proposals).reason;
}

void check_reason(const std::string& reason, std::string_view words) {
  CHECK_MESSAGE(reason.find(words) != std::string::npos, reason);
}

constexpr EditKinds keys_only{Edit::Kind::set_track, Edit::Kind::remove_track};
constexpr EditKinds with_leaves{Edit::Kind::set_track, Edit::Kind::add_leaf};
constexpr EditKinds with_modes{Edit::Kind::set_track, Edit::Kind::set_inherit,
                               Edit::Kind::set_deformer_pivot};

TEST_CASE("repair: what a finding alone rules out") {
  const Finding shear = fault("shear", "inherited");
  const Finding drift = fault("area-drift", "drift");
  check_reason(reason_for(drift, {}), "not rewritten");
  check_reason(reason_for(but(drift, [](Finding& f) { f.severity = Severity::note; }), keys_only),
               "only a note");
  check_reason(reason_for(but(drift, [](Finding& f) { f.clip_index.reset(); }), keys_only),
               "in the rest pose");
  check_reason(reason_for(fault("foot-slide", "slide"), keys_only), "no repair for this kind");
  check_reason(reason_for(fault("engine-difference", "scale-dropped"), with_leaves), "plays no scale keys");
  check_reason(reason_for(fault("engine-difference", "scale-composition"), with_modes), "has no leaves");
  check_reason(reason_for(shear, keys_only), "more than keys");
  check_reason(reason_for(but(shear, [](Finding& f) { f.displacement.reset(); }), with_leaves),
               "has no mesh");
  check_reason(reason_for(fault("shear", "inherited", Cause::deformer), with_leaves), "keys of a node");
  check_reason(reason_for(fault("area-drift", "drift", Cause::constraint), keys_only), "is a constraint");
  check_reason(reason_for(fault("area-drift", "drift", Cause::morph), keys_only), "draw a shape as well");
  check_reason(reason_for(fault("area-drift", "held", Cause::deformer), keys_only), "is a deformer");
  check_reason(reason_for(fault("loop-seam", "pose", Cause::morph), keys_only), "is a shape key");
  check_reason(reason_for(but(fault("loop-seam", "pose"), [](Finding& f) { f.value = 1; }), keys_only),
               "another pose");
}

TEST_CASE("repair: a cause that has no keys to edit") {
  const Remedy remove{.kind = Remedy::Kind::remove_scale, .node = "body"};
  check_reason(reason_for(fault("area-drift", "drift"), keys_only), "do not make the drift");
  check_reason(reason_for(fault("area-drift", "held"), keys_only), "does not come from its keys");
  check_reason(reason_for(fault("area-drift", "overshoot"), keys_only), "not in the clip's own keys");
  check_reason(reason_for(fault("area-drift", "double-scale"), keys_only), "does not come from keys");
  check_reason(reason_for(fault("area-drift", "double-scale", Cause::node, {remove}), keys_only),
               "does not come from keys");
  check_reason(reason_for(fault("loop-seam", "pose"), keys_only), "make the seam");
  check_reason(reason_for(fault("anchor-displacement", "floor"), keys_only), "would not move the contact");
  check_reason(reason_for(fault("engine-difference", "left-over"), keys_only), "any keys to add it to");
  check_reason(reason_for(fault("shear", "inherited"), with_leaves), "does not come from the keys of a node");
  check_reason(reason_for(fault("shear", "inherited"), with_modes), "inherit mode of their own");
  check_reason(reason_for(fault("shear", "inherited"), with_modes, unscaled_rig(), RepairStage::static_scale),
               "no bind pose");
}

TEST_CASE("repair: a deformer that cannot be edited") {
  const Finding twice = fault("area-drift", "double-scale", Cause::deformer);
  check_reason(reason_for(twice, {}), "is in riglint.toml");
  Rig rig = unscaled_rig();

  rig.deformers[0].type = Deformer::Type::velocity;
  check_reason(reason_for(twice, with_modes, rig), "motion drives");
}

TEST_CASE("repair: scale keys that also hide are not reset") {
  const Rig rig = RigBuilder()
                      .bone("body")
                      .box(-1, 0, 1, 2)
                      .clip("vanish")
                      .key_scale("body", {{0, 1, 1}, {5, 0, 0}})
                      .build();
  const Remedy remove{.kind = Remedy::Kind::remove_scale, .node = "body"};
  check_reason(reason_for(fault("area-drift", "double-scale", Cause::node, {remove}), keys_only, rig),
               "hide or mirror");
}

TEST_CASE("repair: a shape key on a part of a figure has no node to move") {
  const Rig rig = RigBuilder()
                      .bone("neck")
                      .at(0, 2)
                      .box(0, 0, 0.1F, 0.1F)
                      .bone("body", "neck")
                      .box(-1, -2, 1, 0)
                      .shape("squash", {{-1, 1, 0}, {1, 1, 0}, {1, 0, 0}, {-1, 0, 0}})
                      .clip("land")
                      .key_shape(0, {{0, 0}, {5, 1}, {10, 0}})
                      .build();
  check_reason(std::get<Declined>(proposals_for(rig, RepairStage::pivot)).reason, "has no one node");
}

}  // namespace
}  // namespace riglint::testing
