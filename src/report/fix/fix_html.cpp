#include <fmt/format.h>

#include "report/diff/diff_html.hpp"
#include "report/fix/fix_report.hpp"
#include "report/html/page.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

Json listed_outcome_json(const FindingOutcome& outcome, const RepairLog& log) {
  const Finding& finding = outcome.finding;
  Json out;
  out["id"] = finding.fingerprint;
  out["status"] = outcome.repair ? "repaired" : "declined";
  out["check"] = printable(finding.check);
  out["cause"] = printable(finding.cause);
  out["clip"] = finding.clip_index ? Json(printable(finding.clip)) : Json();
  out["when"] = printable(when_text(finding));
  out["worst"] = finding.worst_frame;
  out["message"] = printable(finding.message());
  if (outcome.repair) {
    const Repair& repair = log.repairs[*outcome.repair];
    out["repair"] = printable(repair.summary);
    out["moved"] = printable(movement_text(repair.moved) +
                             (repair.attachments.empty() ? "" : "; " + attachments_text(repair, false)));
  } else {
    out["reason"] = printable(outcome.reason);
    out["fix"] = printable(finding.fix);
  }
  return out;
}

}  // namespace

std::string fix_html_report(const FixRun& run, const ReportOptions& /*options*/) {
  DiffRun diffs{.notices = skipped_sentences(run.checked)};
  for (const std::string& notice : all_notices(run.checked)) diffs.notices.push_back(notice);
  for (const FileFix& file : run.files) diffs.files.push_back(file.diff);
  Json data = diff_page_data(diffs);
  data["summary"] = fix_totals_text(run);
  for (std::size_t i = 0; i < run.files.size(); ++i) {
    const FileFix& file = run.files[i];
    Json& out = data["files"][i];
    out["path"] = printable(file.result.path);
    out["title"] = printable(file.output && *file.output != file.result.path
                                 ? fmt::format("{} → {}", file.result.path, *file.output)
                                 : file.result.path);
    if (!file.result.unsimulated.empty()) {
      out["facts"].push_back(Json::array({"not simulated", printable(join(file.result.unsimulated, "; "))}));
    }
    for (const std::string& notice : file.result.notices) {
      out["facts"].push_back(Json::array({"note", printable(notice)}));
    }
    out["outcomes"] = Json::array();
    for (const FindingOutcome& outcome : file.log.outcomes) {
      if (outcome.repair || outcome.finding.severity != Severity::note) {
        out["outcomes"].push_back(listed_outcome_json(outcome, file.log));
      }
    }
  }
  data["isRepair"] = true;
  return filled_page(diff_page, data);
}

}  // namespace riglint
