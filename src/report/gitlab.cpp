// GitLab's Code Quality report.
#include "report/annotations.hpp"
#include "report/json_text.hpp"
#include "report/report.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string_view code_quality_severity(const Annotation& annotation) {
  if (annotation.kind == Annotation::Kind::not_linted) return "blocker";
  return annotation.severity == Severity::error     ? "major"
         : annotation.severity == Severity::warning ? "minor"
                                                    : "info";
}

}  // namespace

std::string gitlab_report(const RunResult& run, const ReportOptions& /*options*/) {
  Json issues = Json::array();
  for (const Annotation& annotation : annotations_of(run, false)) {
    Json issue;
    issue["type"] = "issue";
    issue["check_name"] = annotation.rule;
    issue["description"] = join(annotation.text, " ");
    issue["severity"] = code_quality_severity(annotation);
    issue["fingerprint"] = annotation.fingerprint;
    issue["location"]["path"] = annotation.path.empty() ? "." : annotation.path;
    issue["location"]["lines"]["begin"] = annotation.line;
    issues.push_back(std::move(issue));
  }
  return json_text(issues);
}

}  // namespace riglint
