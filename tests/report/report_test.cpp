#include "report/report.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "helpers/errors.hpp"
#include "project/find/shards.hpp"
#include "report/read_json.hpp"
#include "support/json.hpp"

namespace riglint {
namespace {

RunResult run_with_finding(const std::string& check, const std::string& kind) {
  Finding finding;
  finding.check = check;
  finding.kind = kind;
  finding.clip_index = 0;
  finding.affected = {"Hand"};
  const Curves curves{{"area/xy", {1, 1}},
                      {"area/yz", {1, 3}},
                      {"area/xz", {0, 0}},
                      {"size_ratio", {1, 2}},
                      {"skew", {0, 7}}};
  return {
      .files = {
          {.path = "a.glb",
           .clips = {{.name = "Land", .frames = 2, .checks = {{check, Status::failed}}, .curves = curves}},
           .findings = {finding}}}};
}

TEST_CASE("SARIF keeps the 25,000 most severe results, and counts the others") {
  RunResult run = run_with_finding("shear", "inherited");
  std::vector<Finding>& findings = run.files[0].findings;
  run.files[0].repository_path = "a.glb";
  findings.resize(25'002, findings[0]);
  findings.back().severity = Severity::error;
  const JsonDocument sarif(sarif_report(run, {}));
  const JsonValue only_run = sarif.root().at("runs")[0];
  CHECK(only_run.at("results").size() == 25'000);
  CHECK(only_run.at("results")[0].at("level").string() == "error");
  const JsonValue notification = only_run.at("invocations")[0].at("toolExecutionNotifications")[0];
  CHECK(testing::contains(std::string(notification.at("message").at("text").string()),
                          "Left out: 2 warnings."));
}

TEST_CASE("the text report follows what a finding's kind and check declare") {
  const std::string shear = text_report(run_with_finding("shear", "inherited"), {});
  CHECK(testing::contains(shear, "also on: Hand"));
  CHECK_FALSE(testing::contains(shear, "size ratio"));

  const std::string drift = text_report(run_with_finding("area-drift", "drift"), {.verbose = true});
  CHECK_FALSE(testing::contains(drift, "Hand"));
  CHECK(testing::contains(drift, "size ratio"));
  CHECK(testing::contains(drift, "area yz"));  // the view that changes most
  CHECK_FALSE(testing::contains(drift, "area xy"));
}

TEST_CASE("every report can give a finding of a check that this release lacks") {
  for (const ReportFormat& format : all_report_formats()) {
    CHECK(
        testing::contains(format.render(run_with_finding("from-the-future", "new"), {}), "from-the-future"));
  }
}

TEST_CASE("curves come back from the JSON report as they went in") {
  const RunResult run = run_with_finding("shear", "inherited");
  CHECK(read_json_report(json_report(run, {})).files.at(0).clips.at(0).curves ==
        run.files[0].clips[0].curves);
}

TEST_CASE("a run falls short by an entry that is required, whatever its words") {
  RunResult run{.files = {{.path = "a.glb", .setting_uses = {{"--clip x/riglint.toml:1", "unused"}}}}};
  CHECK(shortfall(read_json_report(json_report(run, {}))).empty());
  run.files[0].setting_uses.push_back({"a flag", "unused", true});
  CHECK(shortfall(read_json_report(json_report(run, {}))) == "a flag: unused");
}

TEST_CASE("merged shard reports of release 0.1 fall short where no shard has a clip") {
  const auto shard = [](int index, std::string_view use) {
    return NamedRun{
        "shard.json",
        read_json_report(fmt::format(
            R"({{"schema_version": 1, "tool": {{"name": "riglint"}}, "shard": {{"index": {0}, "count": 2, "of": "0"}},
            "files": [{{"path": "{0}.glb", "repository_path": "{0}.glb", "fail_on": "error",
                       "settings": [{{"place": "--clip Run"{1}}}]}}]}})",
            index, use))};
  };
  constexpr std::string_view unused = R"(, "unused": "no such clip")";
  CHECK(shortfall(merge_runs({shard(1, unused), shard(2, unused)})) == "--clip Run: no such clip");
  CHECK(shortfall(merge_runs({shard(1, unused), shard(2, "")})).empty());
}

}  // namespace
}  // namespace riglint
