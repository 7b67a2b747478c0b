// JUnit XML: a suite for each file, and a test for each check of each clip.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/annotations.hpp"
#include "report/report.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// XML cannot hold most control characters even as references, so `printable` spells them out.
std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    out += c == '&'   ? "&amp;"
           : c == '<' ? "&lt;"
           : c == '>' ? "&gt;"
           : c == '"' ? "&quot;"
                      : std::string(1, c);
  }
  return out;
}

struct TestCase {
  std::string name;
  std::string_view verdict;  // the element's name: "failure", "error" or "skipped"; empty for a pass
  std::string message;
  std::vector<std::string> details;
  std::string clip_file;  // where its findings are in one
};

struct TestCounts {
  std::size_t tests = 0;
  std::map<std::string_view, std::size_t> by_verdict;

  void add(const TestCase& test) {
    ++tests;
    ++by_verdict[test.verdict];
  }
  std::string attributes() {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, by_verdict["failure"],
                       by_verdict["error"], by_verdict["skipped"]);
  }
};

/// Findings fail a test where they fail the run. With "never" the run passes, but errors still show.
TestCase test_of(std::string name, const FileResult& file, const std::vector<const Finding*>& findings) {
  TestCase test{std::move(name)};
  for (const Finding* finding : findings) {
    test.clip_file = finding->clip_source.repository_path;
    std::vector<std::string> lines = finding_lines(*finding);
    if (is_engine_scene(file)) {
      test.clip_file = finding->edit_at.repository_path;
      lines.push_back(printable(fmt::format("At: {}.", place_text(file, *finding))));
    }
    if (test.verdict.empty() && finding->severity >= file.fail_on.value_or(Severity::error)) {
      test.verdict = "failure";
      test.message = lines.front();
    }
    lines.front() = fmt::format("{}[{}] {}", severity_name(finding->severity), finding->check, lines.front());
    test.details.insert(test.details.end(), lines.begin(), lines.end());
  }
  return test;
}

std::vector<TestCase> tests_of(const FileResult& file) {
  if (file.error) return {{"read", "error", file.error->message, {file.error->message}}};
  std::vector<TestCase> tests{{.name = "read", .details = file.notices}};
  for (const std::string& feature : file.unsimulated) {
    tests.push_back({"simulate: " + feature, "skipped", "not simulated: " + feature});
  }

  std::map<std::pair<std::optional<std::size_t>, std::string_view>, std::vector<const Finding*>> found;
  for (const Finding& finding : file.findings) {
    if (!finding.quiet) found[{finding.clip_index, finding.check}].push_back(&finding);
  }
  std::set<std::string_view> failed_at_rest;
  for (const auto& [where, findings] : found) {
    if (where.first) break;
    tests.push_back(test_of(fmt::format("{}: rest pose", where.second), file, findings));
    if (!tests.back().verdict.empty()) failed_at_rest.insert(where.second);
  }
  for (const ClipResult& clip : file.clips) {
    for (const CheckResult& check : clip.checks) {
      TestCase test = test_of(check.check + ": " + clip.name, file, found[{clip.index, check.check}]);
      const std::string reason =
          failed_at_rest.contains(check.check) ? "the rest pose already fails this check" : check.reason;
      if (test.verdict.empty() && !reason.empty()) {
        test.verdict = "skipped";
        test.message = reason;
      }
      tests.push_back(std::move(test));
    }
  }
  return tests;
}

class JunitWriter {
 public:
  void add_suite(std::string_view name, bool is_file, const std::vector<TestCase>& tests) {
    const std::string suite = xml_text(name);
    TestCounts counts;
    std::string body;
    for (const TestCase& test : tests) {
      counts.add(test);
      totals_.add(test);
      body += fmt::format(
          R"(    <testcase classname="{}" name="{}"{}{})", suite,
          unique(fmt::format("{}: {}", suite, xml_text(test.name))),
          is_file ? fmt::format(R"( file="{}")", test.clip_file.empty() ? suite : xml_text(test.clip_file))
                  : "",
          rest_of_element(test));
    }
    suites_ +=
        fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", suite, counts.attributes(), body);
  }

  std::string finish() {
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"riglint\" {}>\n{}</testsuites>\n",
        totals_.attributes(), suites_);
  }

 private:
  /// Clips can share a name, and GitLab drops a test whose name it has seen.
  std::string unique(const std::string& name) {
    std::string candidate = name;
    for (int& count = repeats_[name]; !names_.insert(candidate).second;) {
      candidate = fmt::format("{} ({})", name, ++count + 1);
    }
    return candidate;
  }

  static std::string rest_of_element(const TestCase& test) {
    // Each line opens with a mark, so that no clip's name starts a line of a CI log.
    std::string details;
    for (const std::string& line : test.details) {
      details += (details.empty() ? "- " : "\n- ") + xml_text(line);
    }
    std::string inner;
    if (test.verdict == "skipped") {
      inner = fmt::format("      <skipped message=\"{}\"/>\n", xml_text(test.message));
    } else if (!test.verdict.empty()) {
      inner = fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", test.verdict, xml_text(test.message),
                          details);
      details.clear();
    }
    if (!details.empty()) inner += fmt::format("      <system-out>{}</system-out>\n", details);
    return inner.empty() ? "/>\n" : ">\n" + inner + "    </testcase>\n";
  }

  std::string suites_;
  TestCounts totals_;
  std::set<std::string> names_;
  std::map<std::string, int> repeats_;
};

}  // namespace

std::string junit_report(const RunResult& run, const ReportOptions& /*options*/) {
  JunitWriter writer;
  for (const FileResult& file : run.files) writer.add_suite(file.repository_path, true, tests_of(file));
  // Also where nothing was linted, since some CI systems fail on a report with no test.
  const std::string problem = shortfall(run);
  const std::vector<std::string> notices = all_notices(run);
  if (run.files.empty() || !problem.empty() || !notices.empty()) {
    writer.add_suite("riglint", false, {{"run", problem.empty() ? "" : "error", problem, notices}});
  }
  return writer.finish();
}

}  // namespace riglint
