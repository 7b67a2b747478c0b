// A binary file has no diff in a pull request, so each changed rig gets one notice that stands in for it.
// Each new or worse cause gets an annotation of its own severity.
#include <fmt/format.h>

#include <algorithm>

#include "report/diff/diff_report.hpp"
#include "report/diff/diff_wording.hpp"
#include "report/github.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// GitHub shows ten annotations of each severity, and the first lines of each.
constexpr std::size_t most_annotated = 10;

void annotate_file_diff(const FileDiff& file, std::vector<Annotation>& out) {
  Annotation review{.rule = "diff", .path = file.repository_path, .text = {printable(file_title(file))}};
  for (const std::vector<DiffLine>& lines :
       {clip_lines(file.difference, most_annotated), findings_lines(file.difference.findings, most_annotated),
        rig_lines(file, most_annotated)}) {
    for (const DiffLine& line : lines) {
      review.text.push_back(printable(fmt::format("{}: {}", line.label, line.text)));
      if (line.finding == nullptr) continue;
      out.push_back({.severity = line.finding->severity,
                     .rule = fmt::format("{} ({})", line.finding->check, line.label),
                     .path = file.repository_path,
                     .line = std::max(line.finding->line, 1),
                     .text = finding_lines(*line.finding)});
      point_at_other_file(*line.finding, out.back());
    }
  }
  out.push_back(std::move(review));
}

}  // namespace

std::string diff_github_report(const DiffRun& run, const ReportOptions& /*options*/) {
  std::vector<Annotation> annotations;
  for (const std::string& problem : problems_of(run)) {
    annotations.push_back(
        {.severity = Severity::error, .rule = "not-compared", .text = {printable(problem)}});
  }
  for (const FileDiff& file : run.files) {
    if (!file.error && (status_of(file) != FileStatus::same || !file.difference.notices.empty())) {
      annotate_file_diff(file, annotations);
    }
  }
  for (const std::string& notice : run.notices) {
    annotations.push_back({.rule = "notice", .text = {printable(notice)}});
  }
  std::ranges::stable_sort(annotations, std::ranges::greater{}, &Annotation::severity);
  std::string out;
  for (const Annotation& annotation : annotations) out += workflow_command(annotation);
  return out + diff_totals_text(run) + '\n';
}

}  // namespace riglint
