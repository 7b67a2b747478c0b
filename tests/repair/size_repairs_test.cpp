#include "repair/proposing.hpp"

namespace riglint::testing {
namespace {

RigBuilder standing_box() { return RigBuilder().bone("body").box(-1, 0, 1, 2); }

TEST_CASE("repair: of a scale applied twice, the topmost stays") {
  const std::vector<std::vector<double>> squash{{0, 1, 1}, {5, 2, 0.5}, {10, 1, 1}};
  RigBuilder builder = RigBuilder().bone("root").bone("body", "root").box(-1, 0, 1, 2).clip("idle");
  const Proposal proposal =
      best_proposal(builder.clip("land").key_scale("root", squash).key_scale("body", squash).build(),
                    RepairStage::double_scale);
  REQUIRE(proposal.edits.size() == 1);
  CHECK(changes_in<RemoveTrack>(proposal).at(0).target == 1);
  CHECK(proposal.allowance.clips == std::vector<std::size_t>{1});
  CHECK_FALSE(proposal.allowance.moves_rest_pose);
}

TEST_CASE("repair: every branch that repeats a scale loses it, not only the worst") {
  const auto swelling = [](double peak) {
    return std::vector<std::vector<double>>{{0, 1, 1}, {5, peak, peak}, {10, 1, 1}};
  };
  const Rig rig = standing_box()
                      .bone("leg", "body")
                      .box(0, 0, 1, 1)
                      .bone("arm", "body")
                      .box(0, 1, 1, 2)
                      .clip("puff")
                      .key_scale("body", swelling(1.5))
                      .key_scale("leg", swelling(1.5))
                      .key_scale("arm", swelling(1.53))
                      .build();
  CHECK(best_proposal(rig, RepairStage::double_scale).edits.size() == 2);
}

TEST_CASE("repair: drift is eased out from the last turning point") {
  // The last move runs from frame 10 to 20, and ends 1.21 times too large. Halfway a smoothstep is 1/2, so
  // the key there is divided by 1.1.
  const Rig rig = standing_box()
                      .clip("loop")
                      .key_scale("body", {{0, 1, 1}, {10, 1, 0.5}, {15, 1.1, 0.88}, {20, 1.21, 1.21}})
                      .build();
  const Curve curve = new_curve(best_proposal(rig, RepairStage::drift), 0, Property::scale);
  CHECK(curve.times_s == rig.clips[0].tracks[0].curve.times_s);
  check_on_frame(curve, 10, {1, 0.5});
  check_on_frame(curve, 15, {1, 0.8});
  check_on_frame(curve, 20, {1, 1});
}

TEST_CASE("repair: a creep goes step by step, so each hold is at the first size") {
  // Each bounce is the one before it times 1.1.
  const Rig rig = standing_box()
                      .clip("loop")
                      .key_scale("body", {{0, 1, 1},
                                          {5, 1, 0.5},
                                          {10, 1.1, 1.1},
                                          {15, 1.1, 1.1},
                                          {20, 1.1, 0.55},
                                          {25, 1.21, 1.21},
                                          {30, 1.21, 1.21}})
                      .build();
  const Curve curve = new_curve(best_proposal(rig, RepairStage::drift), 0, Property::scale);
  for (const int frame : {10, 15, 25, 30}) check_on_frame(curve, frame, {1, 1});
  for (const int frame : {5, 20}) check_on_frame(curve, frame, {1, 0.5});
}

TEST_CASE("repair: drift outside a loop may be meant, and that of a shape key is not tried") {
  const EditKinds kinds = edit_kinds({.format = "gltf"});
  const auto growing = [](const std::string& name, bool loops) {
    Rig rig = standing_box().clip(name).key_scale("body", {{0, 1, 1}, {10, 1.1, 1.1}}).build();
    rig.clips[0].loops = loops;
    return findings_in(rig).at(0);
  };
  CHECK(fixable(growing("idle", true), kinds) == Fixable::yes);
  CHECK(fixable(growing("puff", false), kinds) == Fixable::with_all);
  CHECK(fixable(growing("idle", true), edit_kinds({.format = "fbx", .why_read_only = "old"})) == Fixable::no);
  const Rig shaped = standing_box()
                         .shape("tall", {{0, 0, 0}, {0, 0, 0}, {0, 1, 0}, {0, 1, 0}})
                         .clip("loop")
                         .key_shape(0, {{0, 0}, {10, 0.3}})
                         .build();
  CHECK(why_not_tried(findings_in(shaped).at(0), kinds).starts_with("its cause is a shape key"));
}

TEST_CASE("repair: a held size is divided out, and its squash stays") {
  const Rig rig =
      standing_box().clip("land").key_scale("body", {{0, 125, 80}, {5, 100, 100}, {10, 125, 80}}).build();
  const Curve curve = new_curve(best_proposal(rig, RepairStage::held), 0, Property::scale);
  check_on_frame(curve, 0, {1.25, 0.8});
  check_on_frame(curve, 5, {1, 1});
}

TEST_CASE("repair: tangents between equal keys are flattened, and no others") {
  Rig rig = standing_box()
                .clip("land")
                .key_scale("body", {{0, 1, 1}, {10, 1, 1}, {20, 1, 0.5}, {30, 1, 1}})
                .build();
  Curve& keyed = rig.clips[0].tracks[0].curve;
  keyed.interpolation = Interpolation::cubic;
  keyed.handles.assign(8, {.out_value = 1, .in_value = 1});
  keyed.handles[1].in_value = 1.4;
  const Curve curve = new_curve(best_proposal(rig, RepairStage::overshoot), 0, Property::scale);
  check_on_frame(curve, 5, {1, 1});
  // Halfway along a Bezier: (1 + 3 + 3 + 0.5) / 8.
  check_on_frame(curve, 15, {1, 0.9375});
}

TEST_CASE("repair: for Godot, each clip without the track gets a rest key") {
  const Rig rig = standing_box()
                      .clip("puff")
                      .key_scale("body", {{0, 1, 1}, {10, 1.1, 1.1}})
                      .clip("idle")
                      .key_position("body", {{2, 0, 0}, {10, 0.1, 0}})
                      .build();
  const Proposal proposal = best_proposal(rig, RepairStage::rest_keys, edit_kinds({.format = "gltf"}),
                                          RigSettings{.engine = Engine::godot});
  REQUIRE(proposal.edits.size() == 1);
  const Curve curve = new_curve(proposal, 0, Property::scale, 1);
  CHECK(curve.times_s == std::vector{2.0 / 30});
  CHECK(curve.values == std::vector<double>{1, 1});
  CHECK(proposal.allowance.clips.empty());
}

}  // namespace
}  // namespace riglint::testing
