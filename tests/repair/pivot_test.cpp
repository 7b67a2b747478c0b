#include "repair/proposing.hpp"

namespace riglint::testing {
namespace {

/// It is 2 high, and stands on the floor with its pivot at a height of 1.
RigBuilder centred_box() { return RigBuilder().bone("body").at(0, 1).box(-1, -1, 1, 1); }

Curve new_positions(const RigBuilder& builder, NodeId node = 0) {
  return new_curve(best_proposal(builder.build(), RepairStage::pivot), node, Property::translation);
}

TEST_CASE("repair: the lowest vertex keeps its height, in mid-air too") {
  // At a scale of s, the underside is s below the pivot, which must come down by 1 - s.
  const Curve curve = new_positions(
      centred_box()
          .clip("land")
          .key_position("body", {{0, 0, 4}, {10, 0, 1}})
          .key_scale("body", {{0, 1, 1}, {5, 0.8, 1.25}, {10, 1, 1}, {15, 2, 0.5}, {20, 1, 1}}));
  check_on_frame(curve, 5, {0, 2.5 + 0.25});
  check_on_frame(curve, 15, {0, 0.5});
  check_on_frame(curve, 20, {0, 1});
}

TEST_CASE("repair: a pin is kept on every axis, in the parent's space") {
  // The pin is at (1, 1) in the rope's space, and the scale takes it to (0.5, 2), whatever the parent does.
  const Curve curve = new_positions(RigBuilder()
                                        .bone("root")
                                        .scale(2, 2)
                                        .turn_deg(90)
                                        .bone("rope", "root")
                                        .box(-1, -1, 1, 1)
                                        .contact(Contact::Kind::pinned, 1, 1)
                                        .clip("tug")
                                        .key_scale("rope", {{0, 1, 1}, {5, 0.5, 2}, {10, 1, 1}}),
                                    1);
  check_on_frame(curve, 5, {0.5, -1});
}

TEST_CASE("repair: a floor contact that keys half answer is not answered twice") {
  // The keys come down by 0.4 of the 0.5 that is needed. Going back to rest scale would give 0.6 - 0.5.
  const Curve curve = new_positions(centred_box()
                                        .contact(Contact::Kind::floor, 0, -1, {{0, 10}})
                                        .clip("land")
                                        .key_position("body", {{0, 0, 1}, {5, 0, 0.6}, {10, 0, 1}})
                                        .key_scale("body", {{0, 1, 1}, {5, 2, 0.5}, {10, 1, 1}}));
  check_on_frame(curve, 5, {0, 0.5});
}

TEST_CASE("repair: a floor contact with no frames is kept, and the lowest vertex is the second choice") {
  const Rig rig = centred_box()
                      .contact(Contact::Kind::floor, 0, -1)
                      .clip("land")
                      .key_scale("body", {{0, 1, 1}, {5, 2, 0.5}, {10, 1, 1}})
                      .build();
  const auto proposals = std::get<std::vector<Proposal>>(proposals_for(rig, RepairStage::pivot));
  check_on_frame(new_curve(proposals.at(0), 0, Property::translation), 5, {0, 0.5});
  check_on_frame(new_curve(proposals.at(2), 0, Property::translation), 5, {0, 0.5});
}

TEST_CASE("repair: a stepped squash gets a stepped position") {
  Rig rig = centred_box().clip("land").key_scale("body", {{0, 1, 1}, {5, 2, 0.5}, {10, 1, 1}}).build();
  rig.clips[0].tracks[0].curve.interpolation = Interpolation::step;
  const Curve curve = new_curve(best_proposal(rig, RepairStage::pivot), 0, Property::translation);
  check_on_frame(curve, 4.9, {0, 1});
  check_on_frame(curve, 5, {0, 0.5});
  check_on_frame(curve, 9.9, {0, 0.5});
}

TEST_CASE("repair: a shape key that squashes about the middle is answered by its node's position") {
  const Curve curve =
      new_positions(centred_box()
                        .shape("squash", {{-1, 0.5, 0}, {1, 0.5, 0}, {1, -0.5, 0}, {-1, -0.5, 0}})
                        .clip("land")
                        .key_shape(0, {{0, 0}, {5, 1}, {10, 0}}));
  check_on_frame(curve, 5, {0, 0.5});
}

TEST_CASE("repair: a limb is not moved to suit its foot") {
  const Rig rig = RigBuilder()
                      .bone("hips")
                      .at(0, 1)
                      .box(-1, 0, 1, 1)
                      .bone("leg", "hips")
                      .box(-0.2F, -1, 0.2F, 0)
                      .contact(Contact::Kind::floor, 0, -1)
                      .clip("step")
                      .key_scale("leg", {{0, 1, 1}, {5, 1, 0.5}, {10, 1, 1}})
                      .build();
  CHECK(std::get<Declined>(proposals_for(rig, RepairStage::pivot))
            .reason.starts_with("the cause carries only part of the figure"));
}

}  // namespace
}  // namespace riglint::testing
