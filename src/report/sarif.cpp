// SARIF 2.1.0, with what GitHub code scanning needs of it.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "checks/registry.hpp"
#include "report/annotations.hpp"
#include "report/json_text.hpp"
#include "report/report.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// GitHub code scanning rejects a run with more.
constexpr std::size_t most_sarif_results = 25'000;

/// Braces would make a placeholder, and brackets a link.
Json sarif_message(std::string_view text) {
  std::string escaped;
  std::size_t backslashes = 0;
  for (const char c : text) {
    if (c == '[' || c == ']') escaped.append(backslashes + 1, '\\');  // doubling those just before it
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  Json message;
  message["text"] = escaped;
  return message;
}

std::string relative_uri(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    const bool is_plain =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '-' && c <= '9') || c == '_' || c == '~';
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

Json sarif_rule(const Check& check) {
  Json rule;
  rule["id"] = check.id;
  rule["shortDescription"] = sarif_message(check.summary);
  rule["fullDescription"] = sarif_message(check.what);
  rule["help"] = sarif_message(fmt::format("{}\n\nHow to fix it: {}", check.why, check.fix));
  rule["defaultConfiguration"]["level"] = check.group->notes_count ? "note" : "error";
  return rule;
}

/// What any level of remark has: a result, or a notification.
Json sarif_remark(const Annotation& annotation) {
  Json out;
  out["level"] = severity_name(annotation.severity);
  out["message"] = sarif_message(join(annotation.text, "\n"));
  if (annotation.path.empty()) return out;
  Json& location = out["locations"][0]["physicalLocation"];
  location["artifactLocation"]["uri"] = relative_uri(annotation.path);
  location["artifactLocation"]["uriBaseId"] = "%SRCROOT%";
  location["region"]["startLine"] = annotation.line;
  return out;
}

Json sarif_result(const Annotation& annotation) {
  Json out;
  out["ruleId"] = annotation.rule;
  out.update(sarif_remark(annotation));
  out["partialFingerprints"]["primaryLocationLineHash"] = annotation.fingerprint;
  if (const Finding* finding = annotation.finding) {
    Json& cause = out["locations"][0]["logicalLocations"][0];
    cause["name"] = finding->cause;
    cause["fullyQualifiedName"] = finding->cause_path;
    cause["kind"] = finding->cause_type;
    Json& properties = out["properties"];
    properties["kind"] = finding->kind;
    properties["clip"] = finding->clip_index ? Json(finding->clip) : Json();
    if (!finding->clip_source.file.empty()) properties["clipFile"] = finding->clip_source.repository_path;
    properties["worstFrame"] = finding->worst_frame;
    properties["value"] = json_number(finding->value);
    properties["limit"] = json_number(finding->limit);
    properties["unit"] = finding->unit;
  }
  return out;
}

Json sarif_overflow(const std::map<Severity, std::size_t, std::greater<>>& left_out) {
  std::vector<std::string> counts;
  counts.reserve(left_out.size());
  for (const auto& [severity, count] : left_out) counts.push_back(counted(count, severity_name(severity)));
  Json out = sarif_remark(
      {.severity = Severity::warning,
       .text = {fmt::format("GitHub takes {} results, so these are the most severe. Left out: {}. "
                            "The JSON report has them all.",
                            most_sarif_results, listed(counts))}});
  out["descriptor"]["id"] = "too-many-results";
  return out;
}

Json sarif_tool() {
  Json tool;
  Json& driver = tool["driver"];
  driver["name"] = "riglint";
  driver["semanticVersion"] = RIGLINT_VERSION;
  for (const Check* check : all_checks()) driver["rules"].push_back(sarif_rule(*check));
  driver["rules"].push_back(sarif_rule(
      {.id = not_linted_rule,
       .summary = "A file could not be linted",
       .what = "The file is missing, damaged, a Git LFS pointer, or of a kind that riglint does not read.",
       .why = "No check ran on it, so it may have any fault.",
       .fix = "The message gives the cause. Fetch or export the file again, or exclude it."}));
  return tool;
}

}  // namespace

std::string sarif_report(const RunResult& run, const ReportOptions& /*options*/) {
  Json results = Json::array();
  Json notifications = Json::array();
  bool linted_all = true;
  std::map<Severity, std::size_t, std::greater<>> left_out;
  for (const Annotation& annotation : annotations_of(run, false)) {
    const bool not_linted = annotation.kind == Annotation::Kind::not_linted;
    linted_all &= !not_linted;
    // An unreadable file is a result too, or its old alerts would close as if they were mended.
    if (annotation.finding != nullptr || (not_linted && !annotation.path.empty())) {
      if (results.size() < most_sarif_results) {
        results.push_back(sarif_result(annotation));
      } else {
        ++left_out[annotation.severity];
      }
    }
    if (annotation.finding != nullptr) continue;
    notifications.push_back(sarif_remark(annotation));
    notifications.back()["descriptor"]["id"] = annotation.rule;
  }
  if (!left_out.empty()) notifications.insert(notifications.begin(), sarif_overflow(left_out));
  Json out;
  out["$schema"] =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  out["version"] = "2.1.0";
  Json& only_run = out["runs"][0];
  only_run["tool"] = sarif_tool();
  only_run["invocations"][0]["executionSuccessful"] = linted_all;
  only_run["invocations"][0]["toolExecutionNotifications"] = std::move(notifications);
  only_run["results"] = std::move(results);
  return json_text(out);
}

}  // namespace riglint
