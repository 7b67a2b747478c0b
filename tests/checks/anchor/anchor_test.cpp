#include "helpers/findings.hpp"

namespace riglint {
namespace {

/// A unit box about its middle, which a squash to 0.6 lifts by 0.2.
RigBuilder ball_at(double y) { return RigBuilder{}.bone("ball").at(0, y).box(-0.5, -0.5, 0.5, 0.5); }

RigBuilder squashed(RigBuilder builder, const std::string& bone = "ball") {
  return builder.clip("land").key_scale(bone, {{0, 1, 1}, {4, 1, 1}, {5, 1, 0.6}, {6, 1, 1}, {10, 1, 1}});
}

std::vector<Finding> anchor_findings(const RigBuilder& builder) {
  return findings_of("anchor-displacement", builder);
}

Status anchor_status(const RigBuilder& builder) {
  return result_of("anchor-displacement", builder.build()).clips.at(0).checks.at(0).status;
}

TEST_CASE("a figure within a tenth of the floor stands on its own lowest point") {
  for (const double margin : {0.0, -0.05, 0.08}) {
    const Finding found = only(anchor_findings(squashed(ball_at(0.5 + margin))));
    CHECK(found.value == near(0.2));
    CHECK(found.displacement.value_or(0) == near(0.2));
  }
  CHECK(anchor_status(squashed(ball_at(0.7))) == Status::skipped);
  CHECK(anchor_status(squashed(ball_at(0))) == Status::skipped);
}

TEST_CASE("a sprite that is squashed about the floor may lift its margin") {
  // The margin of 0.09 lifts by 0.036.
  CHECK(anchor_status(squashed(RigBuilder{}.bone("ball").box(-0.5, -0.09F, 0.5, 0.91F))) == Status::passed);
}

TEST_CASE("what fades out has no footing to keep") {
  Rig rig = squashed(ball_at(0.5)).build();
  rig.parts[0].faded_by = {add_parameter(rig, {"ball", "alpha", 1})};
  rig.clips[0].tracks.push_back({Property::parameter, 0, 0, {.times_s = {0, 1.0 / 3}, .values = {1, 0}}});
  CHECK(result_of("anchor-displacement", rig).findings.empty());
}

TEST_CASE("a shadow does not keep the floor for the figure over it") {
  for (const std::string name : {"DropShadow", "blob"}) {
    CHECK(only(anchor_findings(squashed(ball_at(0.47).bone(name).box(-0.6F, -0.2F, 0.6F, 0.1F)))).value ==
          near(0.2));
  }
}

TEST_CASE("each figure keeps its own footing") {
  RigBuilder pair = RigBuilder{}.bone("stage").bone("ball", "stage").at(0, 0.5).box(-0.5, -0.5, 0.5, 0.5);
  pair.bone("tower", "stage").at(2, 0).box(-0.5, 0, 0.5, 30);
  CHECK(only(anchor_findings(squashed(pair))).displacement.value_or(0) == near(0.2));
}

TEST_CASE("a landing that is keyed down by hand is judged with its keys") {
  const auto lands_at = [](double y) {
    return squashed(ball_at(3))
        .key_position("ball", {{0, 0, 3}, {4, 0, 1}, {5, 0, y}, {6, 0, 1}, {10, 0, 3}});
  };
  // Squashed, the underside is 0.3 below the middle.
  CHECK(anchor_status(lands_at(0.3)) == Status::passed);
  CHECK(only(anchor_findings(lands_at(0.4))).value == near(0.1));
  const Finding sunk = only(anchor_findings(lands_at(0.2)));
  CHECK(sunk.value == near(0.1));
  CHECK(sunk.message().find("sink") != std::string::npos);
  CHECK(remedy_kinds(sunk) == std::vector{Remedy::Kind::key_position});
}

TEST_CASE("a crossing of the floor is no contact, and nor is a take-off") {
  CHECK(anchor_status(squashed(ball_at(3)).key_position("ball", {{0, 0, -2.5}, {10, 0, 3.5}})) ==
        Status::skipped);
  CHECK(anchor_status(ball_at(0.5)
                          .clip("leap")
                          .key_scale("ball", {{0, 1, 1.4}, {10, 1, 1}})
                          .key_position("ball", {{0, 0, 0.5}, {10, 0, 3}})) == Status::skipped);
}

TEST_CASE("a body that lies half sunk and breathes is no fault") {
  CHECK(anchor_findings(ball_at(0.5)
                            .clip("dead")
                            .key_position("ball", {{0, 0, 0.2}, {10, 0, 0.2}})
                            .key_scale("ball", {{0, 1, 1}, {5, 1, 1.1}, {10, 1, 1}}))
            .empty());
}

TEST_CASE("a tail below the feet is no foot") {
  RigBuilder rig;
  standing_box(rig, "body", 0).bone("tail", "body").at(-0.5, 0.45).box(-0.1F, -0.5, 0, 0);
  CHECK(only(anchor_findings(rig.clip("swell").key_scale("tail", {{0, 1, 1}, {5, 1.2, 1.2}, {10, 1, 1}})))
            .quiet);
}

TEST_CASE("a contact with frames holds whatever moves it") {
  const auto lifted = [](Contact::Kind kind, std::vector<FrameRange> frames) {
    return anchor_findings(RigBuilder{}
                               .bone("hips")
                               .at(0, 0.5)
                               .bone("foot", "hips")
                               .box(-0.5, -0.5, 0.5, 0.5)
                               .contact(kind, 0, -0.5, std::move(frames))
                               .clip("idle")
                               .key_position("hips", {{0, 0, 0.5}, {5, 0, 0.8}, {10, 0, 0.5}}));
  };
  for (const Contact::Kind kind : {Contact::Kind::floor, Contact::Kind::pinned}) {
    const Finding found = only(lifted(kind, {{0, 10}}));
    CHECK(found.cause == "hips");
    CHECK(found.value == near(0.3));
    CHECK(found.severity == Severity::error);
    CHECK(found.remedies.at(0).amount.value_or(Vec3{0.0}).y == near(-0.3));
    CHECK(lifted(kind, {}).empty());
  }
}

TEST_CASE("a shape key that squashes about the middle lifts the feet, declared or not") {
  const RigBuilder rig = ball_at(0.5).shape("squash", {{0, 0.2, 0}, {0, 0.2, 0}, {0, -0.2, 0}, {0, -0.2, 0}});
  const auto keyed = [](RigBuilder builder) {
    return only(anchor_findings(builder.clip("land").key_shape(0, {{0, 0}, {5, 1}, {10, 0}})));
  };
  const Finding inferred = keyed(rig);
  CHECK(inferred.cause_type == "morph");
  CHECK(inferred.value == near(0.2));
  const Finding declared = keyed(RigBuilder(rig).contact(Contact::Kind::pinned, 0, -0.5, {{0, 10}}));
  CHECK(declared.severity == Severity::error);
  CHECK(declared.cause_type == "morph");
  CHECK(declared.value == near(0.2));
}

TEST_CASE("a pivot is advised only where a rigger could move it") {
  using enum Remedy::Kind;
  const Finding ball = only(anchor_findings(squashed(ball_at(0.5))));
  CHECK(remedy_kinds(ball) == std::vector{move_pivot, key_position});
  CHECK(ball.remedies[0].amount.value_or(Vec3{0.0}).y == near(-0.5));
  const RigBuilder hips = RigBuilder{}
                              .bone("hips")
                              .at(0, 0.5)
                              .box(-0.5, 0, 0.5, 0.5)
                              .weighted()
                              .bone("leg", "hips")
                              .box(-0.5, -0.5, 0.5, 0)
                              .weighted();
  CHECK(remedy_kinds(only(anchor_findings(squashed(hips, "hips")))) ==
        std::vector{key_position, scale_from_contact});
  CHECK(remedy_kinds(only(anchor_findings(squashed(hips, "leg")))) == std::vector{ease_scale, waive});
}

}  // namespace
}  // namespace riglint
