#include <fmt/format.h>

#include "report/diff/diff_html.hpp"
#include "report/fix/fix_report.hpp"
#include "report/html/listed_json.hpp"
#include "report/html/page.hpp"
#include "report/json.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

Json repaired_json(const Finding& finding, const Repair& repair, const RigDifference& difference) {
  Json out = compared_finding_json(finding, "repaired", difference, true);
  out["repair"] = printable(repair.summary);
  out["moved"] = printable(movement_text(repair.moved) +
                           (repair.attachments.empty() ? "" : "; " + attachments_text(repair, false)));
  out["size"] = json_number(repair.moved.share_of_height);
  return out;
}

/// It is still there, so it plays as it does on the page of `check`.
Json declined_json(const FindingOutcome& outcome, const FileResult& result,
                   const RecordingIndex& recordings) {
  Json out = listed_finding_json(outcome.finding, recordings);
  out["status"] = "declined";
  out["reason"] = printable(outcome.reason);
  for (const ClipResult& clip : result.clips) {
    if (clip.index == outcome.finding.clip_index) {
      out["played"] = listed_clip_json(clip, AcceptedStatuses(result), recordings);
    }
  }
  return out;
}

void add_outcomes(const FileFix& file, PageImages& images, Json& out) {
  RecordingIndex recordings;
  if (const auto& playback = file.result.playback) {
    for (const Recording& recording : playback->recordings) recordings.add(recording, images);
    out["failure"] = printable(playback->failure);
  }
  Json outcomes = Json::array();
  for (const FindingOutcome& outcome : file.log.outcomes) {
    if (outcome.repair) {
      outcomes.push_back(
          repaired_json(outcome.finding, file.log.repairs[*outcome.repair], file.diff.difference));
    } else if (is_fault(outcome.finding)) {
      outcomes.push_back(declined_json(outcome, file.result, recordings));
    }
  }
  out["outcomes"] = std::move(outcomes);
  out["recordings"] = recordings.take();
  out["recorded"] = true;
}

}  // namespace

std::string fix_html_report(const FixRun& run, const ReportOptions& /*options*/) {
  DiffRun diffs{.notices = skipped_sentences(run.checked)};
  for (const std::string& notice : all_notices(run.checked)) diffs.notices.push_back(notice);
  for (const FileFix& file : run.files) diffs.files.push_back(file.diff);
  PageImages images;
  Json data = diff_page_data(diffs, images);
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
    add_outcomes(file, images, out);
  }
  data["images"] = images.take();
  data["isRepair"] = true;
  return filled_page(diff_page, data);
}

}  // namespace riglint
