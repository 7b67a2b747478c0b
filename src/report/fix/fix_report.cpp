#include "report/fix/fix_report.hpp"

#include <fmt/format.h>

#include <array>

#include "report/diff/diff_report.hpp"
#include "report/wording.hpp"

namespace riglint {
namespace {

/// The page of `diff`, on which the input is the old version. What was declined stands among its notices.
std::string fix_html_report(const FixRun& run, const ReportOptions& options) {
  DiffRun page{.notices = all_notices(run.checked)};
  for (const FileFix& file : run.files) {
    page.files.push_back(file.diff);
    for (const FindingOutcome& outcome : file.log.outcomes) {
      const Finding& finding = outcome.finding;
      if (outcome.repair || finding.severity == Severity::note) continue;
      page.notices.push_back(fmt::format("{}: declined the {} of {} ({}): {}", file.result.path,
                                         finding.check, finding.cause, when_text(finding), outcome.reason));
    }
  }
  return diff_html_report(page, options);
}

}  // namespace

std::span<const FixFormat> all_fix_formats() {
  static constexpr std::array<FixFormat, 3> formats{
      {{"text", fix_text_report}, {"json", fix_json_report}, {"html", fix_html_report}}};
  return formats;
}

FixTotals totals_of(const FixRun& run) {
  FixTotals totals;
  for (const FileFix& file : run.files) {
    totals.failed_files += file.result.error ? 1 : 0;
    for (const FindingOutcome& outcome : file.log.outcomes) {
      if (outcome.finding.severity != Severity::note) ++(outcome.repair ? totals.repaired : totals.declined);
    }
  }
  return totals;
}

}  // namespace riglint
