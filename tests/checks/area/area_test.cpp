#include <cmath>

#include "helpers/findings.hpp"

namespace riglint {
namespace {

RigBuilder one_box() {
  RigBuilder rig;
  return standing_box(rig, "body", 0);
}

std::vector<Finding> area_findings(const RigBuilder& builder) { return findings_of("area-drift", builder); }

/// It grows the box to 1.3 about the middle of its base.
RigBuilder box_with_growing_shape() {
  return one_box().shape("grow", {{-0.15, 0, 0}, {0.15, 0, 0}, {0.15, 0.3, 0}, {-0.15, 0.3, 0}});
}

/// Gives every scale track handles that lie this far above its keys. The curve then peaks 3/4 as far above.
Rig with_handles_above(const RigBuilder& builder, double rise) {
  Rig rig = builder.build();
  for (Track& track : rig.clips[0].tracks) {
    track.curve.interpolation = Interpolation::cubic;
    for (const double value : track.curve.values) {
      track.curve.handles.push_back({.out_value = value + rise, .in_value = value + rise});
    }
  }
  return rig;
}

TEST_CASE("drift is judged for each figure under one root") {
  RigBuilder crowd;
  crowd.bone("stage");
  for (int i = 0; i < 8; ++i) standing_box(crowd, "body" + std::to_string(i), 1.1 * i, "stage");
  const std::vector<Finding> found = area_findings(crowd.clip("idle_loop")
                                                       .key_position("stage", {{0, 0, 0}, {10, 5, 0}})
                                                       .key_scale("body0", {{0, 1, 1}, {10, 1.3, 1.3}})
                                                       .key_scale("body1", {{0, 1, 1}, {10, 0.8, 0.8}}));
  REQUIRE(found.size() == 2);
  CHECK(found[0].cause == "body0");
  CHECK(found[0].value == near(1.69));
  CHECK(found[0].severity == Severity::error);
  // The top corner, at (0.5, 1), goes out by 0.3 of its distance from the origin.
  CHECK(found[0].displacement.value_or(0) == near(0.3 * std::hypot(0.5, 1)));
  CHECK(found[1].value == near(0.64));
}

TEST_CASE("drift in a clip that ends in another pose is a note, but travel is no other pose") {
  const auto grows = [] { return one_box().clip("end").key_scale("body", {{0, 1, 1}, {10, 1.3, 1.3}}); };
  CHECK(only(area_findings(grows().key_turn_deg("body", {{0, 0}, {10, 90}}))).severity == Severity::note);
  CHECK(only(area_findings(grows().key_position("body", {{0, 0, 0}, {10, 9, 0}}))).severity ==
        Severity::warning);
}

TEST_CASE("a shadow that drifts is only a note, even in a loop") {
  const auto widens = [](const std::string& clip) {
    return one_box()
        .bone("shadow")
        .box(-1, -0.1F, 1, 0.1F)
        .clip(clip)
        .key_scale("shadow", {{0, 1, 1}, {10, 1.5, 1}});
  };
  CHECK(only(area_findings(widens("fall"))).quiet);
  const Finding found = only(area_findings(widens("idle_loop")));
  CHECK(found.value == near(1.5));
  CHECK(found.quiet);
}

TEST_CASE("hidden geometry has no size to drift") {
  RigBuilder rig;
  standing_box(rig.bone("switch").scale(1e-12, 1e-12), "body", 0, "switch");
  CHECK(area_findings(rig.clip("idle_loop").key_scale("body", {{0, 1, 1}, {10, 2, 2}})).empty());
}

TEST_CASE("a figure that a whole clip holds large is a warning, and from ten times an error") {
  const auto held_at = [](double scale) {
    return area_findings(one_box().clip("walk").key_scale("body", {{0, scale, scale}, {10, scale, scale}}));
  };
  CHECK(held_at(1.2).empty());
  CHECK(held_at(0.5).empty());
  const Finding large = only(held_at(1.5));
  CHECK(large.kind == "held");
  CHECK(large.value == near(1.5));
  CHECK(large.severity == Severity::warning);
  CHECK(only(held_at(10)).severity == Severity::error);
  CHECK(only(held_at(0.01)).severity == Severity::note);
}

TEST_CASE("a size is not held if one frame is at rest, or if another clip grows to it") {
  CHECK(area_findings(one_box().clip("pulse").key_scale("body", {{0, 2, 2}, {5, 1, 1}, {10, 2, 2}})).empty());
  const std::vector<Finding> found = area_findings(one_box()
                                                       .clip("big")
                                                       .key_scale("body", {{0, 2, 2}, {10, 2, 2}})
                                                       .clip("grow")
                                                       .key_scale("body", {{0, 1, 1}, {10, 2, 2}}));
  REQUIRE(found.size() == 2);
  CHECK(found[1].kind == "held");
  CHECK(found[1].severity == Severity::note);
}

TEST_CASE("a collider is held by itself") {
  const Finding found = only(area_findings(one_box()
                                               .bone("UCX_body", "body")
                                               .box(0, 0, 0.25F, 0.25F)
                                               .clip("idle")
                                               .key_scale("UCX_body", {{0, 20, 20}, {10, 20, 20}})));
  CHECK(found.value == near(20));
  CHECK(found.severity == Severity::warning);
}

TEST_CASE("tangents that swing between equal keys are the cause, in place of double scale") {
  const RigBuilder rig = one_box()
                             .bone("head", "body")
                             .at(0, 0.5)
                             .box(-0.5, 0, 0.5, 0.5)
                             .clip("idle")
                             .key_scale("body", {{0, 1, 1}, {10, 1, 1}})
                             .key_scale("head", {{0, 1, 1}, {10, 1, 1}});
  const std::vector<Finding> found = result_of("area-drift", with_handles_above(rig, 0.2)).findings;
  REQUIRE(found.size() == 2);
  for (const Finding& finding : found) {
    CHECK(finding.kind == "overshoot");
    CHECK(finding.value == doctest::Approx(1.15));
    CHECK(finding.worst_frame == 5);
  }
  CHECK(result_of("area-drift", with_handles_above(rig, 0.02)).findings.empty());
}

TEST_CASE("a resized root misses a bone that inherits no scale") {
  const auto resized = [](double head_scale) {
    return area_findings(RigBuilder{}
                             .bone("root")
                             .scale(0.5, 0.5)
                             .box(-1, 0, 1, 2)
                             .bone("head", "root")
                             .at(0, 2)
                             .scale(head_scale, head_scale)
                             .inherit(Inherit::no_scale)
                             .box(0, 0, 1, 1));
  };
  const Finding found = only(resized(1));
  CHECK(found.kind == "ignored-scale");
  CHECK(found.node == "head");
  CHECK_FALSE(found.quiet);
  // The head's far corner would come in by half its diagonal, and the figure is 2 high.
  CHECK(found.displacement.value_or(0) == near(std::sqrt(2.0) / 2 / 2));
  CHECK(resized(0.5).empty());
}

TEST_CASE("a skinned mesh ignores its own node's scale, unless the bind matrices hold it") {
  Rig rig = one_box().weighted().bone("mesh").scale(2, 2).build();
  rig.parts[0].node = 1;
  const Finding found = only(result_of("area-drift", rig).findings);
  CHECK(found.kind == "ignored-scale");
  CHECK(found.cause == "mesh");
  CHECK(found.value == 2);
  rig.parts[0].joints[0].node_from_mesh.linear = Mat3{2.0};
  CHECK(result_of("area-drift", rig).findings.empty());
}

TEST_CASE("a shape key that grows the figure drifts, and one that moves a corner does not") {
  const Finding found =
      only(area_findings(box_with_growing_shape().clip("idle_loop").key_shape(0, {{0, 0}, {10, 1}})));
  CHECK(found.cause_type == "morph");
  CHECK(found.cause == "grow");
  CHECK(found.value == near(1.69));
  CHECK(area_findings(one_box()
                          .shape("ear", {{0, 0, 0}, {0.5, 0, 0}, {0, 0, 0}, {0, 0, 0}})
                          .clip("idle_loop")
                          .key_shape(0, {{0, 0}, {10, 1}}))
            .empty());
}

TEST_CASE("shapes on two meshes that are keyed alike resize the figure together") {
  const std::vector<Vec3f> grow{{-0.15, 0, 0}, {0.15, 0, 0}, {0.15, 0.3, 0}, {-0.15, 0.3, 0}};
  RigBuilder rig = box_with_growing_shape().box(-0.5, 0, 0.5, 1).shape("coat", grow);
  CHECK(only(area_findings(
                 rig.clip("idle_loop").key_shape(0, {{0, 0}, {10, 1}}).key_shape(1, {{0, 0}, {10, 1}})))
            .value == near(1.69));
}

TEST_CASE("an effect that waits tiny and is shown whole is no mistake of units") {
  CHECK(only(area_findings(one_box()
                               .bone("spark")
                               .at(5, 0)
                               .scale(0.01, 0.01)
                               .box(0, 0, 0.5, 0.5)
                               .clip("show")
                               .key_scale("spark", {{0, 1, 1}, {10, 1, 1}})))
            .severity == Severity::warning);
}

TEST_CASE("a shape key can double a bone's scale") {
  const Finding found = only(area_findings(box_with_growing_shape()
                                               .clip("puff")
                                               .key_shape(0, {{0, 0}, {5, 1}, {10, 0}})
                                               .key_scale("body", {{0, 1, 1}, {5, 1.3, 1.3}, {10, 1, 1}})));
  CHECK(found.kind == "double-scale");
  CHECK(found.cause_type == "morph");
  CHECK(found.value == near(1.3));
  CHECK(found.severity == Severity::error);
}

TEST_CASE("a scale applied twice to a fingertip is a note, and to a socket an error") {
  const auto doubled = [](const std::string& tip) {
    return only(area_findings(one_box()
                                  .bone("finger", "body")
                                  .at(0, 0.5)
                                  .box(0, 0, 0.01F, 0.01F)
                                  .bone(tip, "finger")
                                  .box(0, 0, 0.01F, 0.01F)
                                  .clip("tap")
                                  .key_scale("finger", {{0, 1, 1}, {5, 1.2, 1.2}, {10, 1, 1}})
                                  .key_scale(tip, {{0, 1, 1}, {5, 1.2, 1.2}, {10, 1, 1}})));
  };
  // The tip reaches 1.44 in place of 1.2.
  CHECK(doubled("tip").displacement.value_or(0) == near(0.24 * 0.01 * std::sqrt(2.0)));
  CHECK(doubled("tip").severity == Severity::note);
  CHECK(doubled("SOCKET_tip").severity == Severity::error);
}

}  // namespace
}  // namespace riglint
