#include "report/fix/fix_report.hpp"
#include "report/json.hpp"

namespace riglint {
namespace {

Json movement_json(const Movement& moved) {
  Json out;
  out["displacement"] = json_number(moved.share_of_height);
  out["clip"] = or_null(moved.clip);
  out["frame"] = moved.clip ? Json(moved.frame) : Json();
  out["node"] = or_null(moved.node);
  return out;
}

Json repair_json(const Repair& repair) {
  Json out;
  out["summary"] = repair.summary;
  out["edits"] = array_of(repair.edits, [](const MadeEdit& edit) { return edit.text; });
  out["moved"] = movement_json(repair.moved);
  out["attachments"] = array_of(repair.attachments, [](const AttachmentMove& move) {
    return Json{{"node", move.node}, {"displacement", json_number(move.share_of_height)}};
  });
  return out;
}

Json outcome_json(const FindingOutcome& outcome, const RepairLog& log) {
  Json out;
  out["status"] = outcome.repair ? "repaired" : "declined";
  out.update(finding_json(outcome.finding));
  if (!outcome.repair) {
    out["reason"] = outcome.reason;
    return out;
  }
  const Repair& repair = log.repairs[*outcome.repair];
  const std::optional<std::size_t>& clip = outcome.finding.clip_index;
  out["repair"] = *outcome.repair;
  out["edits"] = Json::array();
  for (const MadeEdit& edit : repair.edits) {
    if (!edit.clip_index || !clip || edit.clip_index == clip) out["edits"].push_back(edit.text);
  }
  out["moved"] = movement_json(repair.moved);
  return out;
}

Json fixed_file_json(const FileFix& file) {
  const FileResult& result = file.result;
  Json out;
  out["path"] = result.path;
  out["format"] = or_null(result.format);
  out["error"] = error_json(result.error);
  out["rewritable"] = file.is_rewritable;
  out["output"] = or_null(file.output);
  out["written"] = file.written;
  out["unsimulated"] = result.unsimulated;
  out["notices"] = result.notices;
  out["findings"] =
      array_of(file.log.outcomes, [&](const FindingOutcome& each) { return outcome_json(each, file.log); });
  out["repairs"] = array_of(file.log.repairs, repair_json);
  out["moved"] = movement_json(file.log.moved);
  return out;
}

}  // namespace

std::string fix_json_report(const FixRun& run, const ReportOptions& /*options*/) {
  const FixTotals totals = totals_of(run);
  Json out = report_head();
  out["dry_run"] = run.is_dry;
  if (const std::string problem = shortfall(run.checked); !problem.empty()) out["error"] = problem;
  out["files"] = array_of(run.files, fixed_file_json);
  out["notices"] = all_notices(run.checked);
  out["summary"] = {{"files", run.files.size()},
                    {"failed", totals.failed_files},
                    {"repaired", totals.repaired},
                    {"declined", totals.declined},
                    {"waived", summarise(run.checked).waived}};
  return json_text(out);
}

}  // namespace riglint
