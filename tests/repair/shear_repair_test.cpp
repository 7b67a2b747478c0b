#include <cmath>

#include "repair/proposing.hpp"
#include "repair/repairs/square_basis.hpp"

namespace riglint::testing {
namespace {

/// As glTF has it: three dimensions, and quaternions.
Rig with_quaternions(const RigBuilder& builder) {
  Rig rig = builder.build();
  rig.dimensions = 3;
  for (Node& node : rig.nodes) {
    node.rest.rotation = quat_from_rotation(rotation_from_euler(node.rest.euler_deg));
    node.euler_order.reset();
  }
  return rig;
}

/// An arm along its own x, turned by 45 degrees, with a hand at its end.
RigBuilder body_with_arm(double rest_width = 1) {
  return RigBuilder()
      .bone("body")
      .scale(rest_width, 1)
      .box(-1, 0, 1, 4)
      .bone("arm", "body")
      .at(1, 3)
      .turn_deg(45)
      .box(0, -0.2F, 1, 0.2F)
      .weighted()
      .bone("hand", "arm")
      .at(1, 0)
      .box(0, -0.1F, 0.4F, 0.1F);
}

RigBuilder widening(RigBuilder builder) {
  return builder.clip("land").key_scale("body", {{0, 1, 1}, {5, 2, 1}, {10, 1, 1}});
}

TEST_CASE("repair: squaring keeps the long axis, and a mirror") {
  const Mat3 square = square_basis({{2, 1, 0}, {-2, 1, 0}, {0, 0, -3}}, 0);
  CHECK(is_same_basis(square, {Vec3{2, 1, 0} / std::sqrt(5.0), Vec3{-1, 2, 0} / std::sqrt(5.0), {0, 0, -1}}));
  // About z, the columns (1, 0) and (1, 1) are nearest to a turn by -atan(1/2).
  CHECK(square_basis({{1, 0, 0}, {1, 1, 0}, {0, 0, 1}}, 2)[0].y == doctest::Approx(-1 / std::sqrt(5.0)));
}

TEST_CASE("repair: shear is baked into positions, turns and leaves") {
  // Under (2, 1), the arm's x axis is (2, 1) / sqrt(2): turned by atan(1/2), and sqrt(2.5) long. Area is
  // kept, so it is 2 / sqrt(2.5) wide.
  const double length = std::sqrt(2.5);
  const double half_turn = std::atan(0.5) / 2;
  const Rig rig =
      with_quaternions(widening(body_with_arm()).clip("walk").key_position("body", {{0, 0, 0}, {10, 1, 0}}));
  const Proposal proposal = best_proposal(rig, RepairStage::shear);
  const std::vector<AddLeaf> leaves = changes_in<AddLeaf>(proposal);
  REQUIRE(leaves.size() == 2);
  CHECK(leaves[0].name == "body_scale");
  CHECK(leaves[1].parent == 1);
  check_on_frame(new_curve(proposal, 0, Property::scale), 5, {1, 1, 1});
  check_on_frame(new_curve(proposal, 3, Property::scale), 5, {2, 1, 1});
  check_on_frame(new_curve(proposal, 1, Property::translation), 5, {2, 3, 0});
  check_on_frame(new_curve(proposal, 1, Property::rotation), 5,
                 {0, 0, std::sin(half_turn), std::cos(half_turn)});
  check_on_frame(new_curve(proposal, 4, Property::scale), 5, {length, 2 / length, 1});
  check_on_frame(new_curve(proposal, 2, Property::translation), 5, {length, 0, 0});
  check_on_frame(new_curve(proposal, 2, Property::scale), 5, {length, 2 / length, 1});
  CHECK(new_curve(proposal, 1, Property::rotation).times_s.size() == 11);

  CHECK(proposal.allowance.clips == std::vector<std::size_t>{0});
  CHECK(changes_in<SetRest>(proposal).empty());
  // The walk never keyed the squash, and so has nothing to undo.
  CHECK(std::ranges::count(changes_in<SetTrack>(proposal), 1, &SetTrack::clip) == 0);
}

TEST_CASE("repair: a joint whose mesh has moved to a scaling leaf is still no squash control") {
  const Rig rig = widening(RigBuilder()
                               .bone("body")
                               .bone("leaf", "body")
                               .box(-1, 0, 1, 4)
                               .weighted()
                               .bone("arm", "body")
                               .at(1, 3)
                               .turn_deg(45)
                               .box(0, -0.5, 2, 0.5))
                      .clip("repaired")
                      .key_scale("leaf", {{0, 1, 1}, {5, 2, 1}, {10, 1, 1}})
                      .build();
  CHECK(findings_in(rig).at(0).severity == Severity::error);
}

TEST_CASE("repair: a scale of zero still hides what is below it") {
  Rig rig = with_quaternions(widening(body_with_arm()));
  rig.clips[0].tracks.push_back(
      {Property::scale,
       1,
       0,
       {.width = 3, .times_s = {8.0 / 30, 10.0 / 30}, .values = {1, 1.1, 1, 0, 0, 0}}});
  const Proposal proposal = best_proposal(rig, RepairStage::shear);
  check_on_frame(new_curve(proposal, 1, Property::scale), 10, {0, 0, 0});
  check_on_frame(new_curve(proposal, 2, Property::translation), 10, {1, 0, 0});
}

TEST_CASE("repair: a static scale goes into positions, inverse binds and leaves") {
  // (8, 1, 1) is 2 times (4, 1/2, 1/2). In axes turned by 45 degrees, the latter has the x axis (2.25,
  // -1.75).
  const Proposal proposal = best_proposal(with_quaternions(body_with_arm(8)), RepairStage::static_scale);
  const std::vector<SetRest> rests = changes_in<SetRest>(proposal);
  REQUIRE(rests.size() == 3);
  CHECK(glm::distance(rests[0].scale.value(), Vec3{2.0}) < 1e-12);
  CHECK(glm::distance(rests[1].translation.value(), Vec3{4, 1.5, 0}) < 1e-12);
  CHECK_FALSE(rests[1].rotation);
  CHECK(glm::distance(rests[2].translation.value(), Vec3{2.25, -1.75, 0}) < 1e-12);
  CHECK(is_same_basis(changes_in<ChangeInverseBinds>(proposal).at(0).new_from_old,
                      {{2.25, -1.75, 0}, {-1.75, 2.25, 0}, {0, 0, 0.5}}));
  const std::vector<AddLeaf> leaves = changes_in<AddLeaf>(proposal);
  CHECK(glm::distance(leaves.at(0).scale, Vec3{4, 0.5, 0.5}) < 1e-12);
  CHECK(leaves.at(1).scale.x == doctest::Approx(std::hypot(2.25, 1.75)));
}

TEST_CASE("repair: a format with inherit modes uses them, and one with only keys declines shear") {
  const Rig rig = widening(body_with_arm()).build();
  const Proposal proposal = best_proposal(rig, RepairStage::shear, EditKinds{Edit::Kind::set_inherit});
  const std::vector<SetInherit> modes = changes_in<SetInherit>(proposal);
  REQUIRE(modes.size() == proposal.edits.size());
  CHECK(modes.at(0).node == 1);
  CHECK(modes[0].inherit == Inherit::decompose);
  CHECK(std::holds_alternative<Declined>(proposals_for(rig, RepairStage::shear, {Edit::Kind::set_track})));
}

}  // namespace
}  // namespace riglint::testing
