#include "checks/finding.hpp"

#include <doctest/doctest.h>

#include "checks/mitigation.hpp"
#include "checks/registry.hpp"
#include "report/read_json.hpp"
#include "report/report.hpp"

namespace riglint {
namespace {

Finding skew_of_an_arm() {
  Finding finding{.check = "shear",
                  .kind = "inherited",
                  .severity = Severity::error,
                  .cause = "Torso",
                  .cause_type = "node",
                  .headline = "the scale of Torso skews Arm by 36.9°"};
  finding.add(Detail::Kind::aside, "Leg is off too");
  finding.add(Detail::Kind::frame, "frame 5");
  finding.add(Detail::Kind::share, "");
  finding.add(Detail::Kind::scale, "(2, 1)");
  return finding;
}

TEST_CASE("a message tells details in the order of their kinds, and a scale beside its cause") {
  CHECK(skew_of_an_arm().message() ==
        "the scale of Torso (2, 1) skews Arm by 36.9° at frame 5; Leg is off too");
}

TEST_CASE("a firm mitigation holds at once, and any other when the finding is concluded") {
  Finding finding = skew_of_an_arm();
  mitigate(finding, {Severity::note, "that is too little to see"});
  CHECK(finding.severity == Severity::error);
  mitigate(finding, {.at_most = Severity::warning, .is_firm = true});
  CHECK(finding.severity == Severity::warning);
  CHECK_FALSE(finding.quiet);
  conclude(finding);
  CHECK(finding.severity == Severity::note);
  CHECK(finding.quiet);
  CHECK(finding.details.at(2).kind == Detail::Kind::mitigation);
}

TEST_CASE("details come back from the JSON report, unless they are of an unknown kind") {
  RunResult run;
  run.files.emplace_back().findings = {skew_of_an_arm()};
  std::string json = json_report(run, {});
  const Finding read = read_json_report(json).files.at(0).findings.at(0);
  CHECK(read.headline == skew_of_an_arm().headline);
  CHECK(read.details.size() == 3);

  json.insert(json.find("aside\""), "later-");
  const Finding of_a_later_release = read_json_report(json).files.at(0).findings.at(0);
  CHECK(of_a_later_release.details.empty());
  CHECK(of_a_later_release.message() == skew_of_an_arm().message());
}

TEST_CASE("a finding's kind names its repair") {
  CHECK(kind_of(skew_of_an_arm()).repair == RepairKind::shear);
  CHECK(kind_of({.check = "shear", .kind = "authored"}).repair == RepairKind::none);
  CHECK(kind_of({.check = "engine-difference", .kind = "left-over"}).repair == RepairKind::rest_keys);
}

}  // namespace
}  // namespace riglint
