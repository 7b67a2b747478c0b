// A gauge follows what its finding was measured on, and so reads the finding's value on the worst frame.
#include "checks/registry.hpp"
#include "helpers/findings.hpp"
#include "measure/frame.hpp"

namespace riglint {
namespace {

/// Checks the reading too.
std::string gauge_label(const Rig& rig, const Finding& finding) {
  const RigFacts facts(rig);
  ThreadPool pool(1);
  const ClipRun run(facts, finding.clip_index, std::nullopt, pool);
  const Limits limits = activate(*find_check(finding.check), rig, {}).limits;
  const Gauge gauge = kind_of(finding).gauge(run, limits, finding);
  Frame worst(run);
  worst.seek(run.timeline.index_of(finding.worst_frame));
  CHECK(gauge.read(worst) == near(finding.value));
  return gauge.label;
}

RigBuilder landing_ball() {
  RigBuilder ball = RigBuilder{}.bone("ball").at(0, 0.5).box(-0.5, -0.5, 0.5, 0.5);
  return ball.clip("land").key_scale("ball", {{0, 1, 1}, {5, 1, 0.6}, {10, 1, 1}});
}

TEST_CASE("the lowest vertex is gauged beside a declared contact that does not touch") {
  const Rig rig = landing_ball().contact(Contact::Kind::floor, 0.5, 0).build();
  CHECK(gauge_label(rig, only(result_of("anchor-displacement", rig).findings)) == "Offset of lowest point");
}

TEST_CASE("of two contacts that lift alike, the gauge follows the one that the message names") {
  Rig rig = landing_ball()
                .contact(Contact::Kind::floor, 0.1, -0.5)
                .contact(Contact::Kind::floor, -0.1, -0.5)
                .build();
  rig.contacts[0].name = "right";
  rig.contacts[1].name = "left";
  const Finding found = only(result_of("anchor-displacement", rig).findings);
  CHECK(found.message().find("makes left float") != std::string::npos);
  CHECK(gauge_label(rig, found) == "Offset of left");
}

TEST_CASE("drift, a held size and volume are each gauged on their own figure") {
  RigBuilder crowd;
  for (int i = 0; i < 3; ++i) standing_box(crowd, "body" + std::to_string(i), 10.0 * i);
  crowd.clip("idle_loop").key_scale("body0", {{0, 1, 1}, {10, 1.3, 1.3}});
  crowd.key_scale("body1", {{0, 2, 2}, {10, 2, 2}}).key_scale("body2", {{0, 1, 1}, {5, 1, 0.6}, {10, 1, 1}});
  const Rig rig = crowd.build();
  const std::vector<Finding> sizes = result_of("area-drift", rig).findings;
  REQUIRE(sizes.size() == 2);
  CHECK(gauge_label(rig, sizes[0]) == "Area over first frame's");
  CHECK(gauge_label(rig, sizes[1]) == "Length over rest");
  CHECK(gauge_label(rig, only(result_of("volume", rig).findings)) == "Area of body2");
}

}  // namespace
}  // namespace riglint
