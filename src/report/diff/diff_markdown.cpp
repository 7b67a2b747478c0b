// A binary file has no diff in a pull request, so this stands in for it: a list for each rig that changed.
#include <fmt/format.h>

#include <algorithm>

#include "report/diff/diff_report.hpp"
#include "report/diff/diff_wording.hpp"
#include "report/markdown.hpp"

namespace riglint {

std::string diff_markdown_report(const DiffRun& run, const ReportOptions& options) {
  std::vector<const FileDiff*> files;
  for (const FileDiff& file : run.files) {
    if (!file.error && is_worth_telling(file, run, options.verbose)) files.push_back(&file);
  }
  // A long report is cut short, so those that gained a fault come first.
  std::ranges::stable_sort(files, {}, [](const FileDiff* file) {
    return file->difference.findings.added.empty() && file->difference.findings.worse.empty();
  });
  std::vector<std::string> notices = problems_of(run);
  notices.insert(notices.end(), run.notices.begin(), run.notices.end());
  markdown::Room room(options);
  std::string out = markdown::opening("riglint diff", diff_totals_text(run), notices, room);
  for (const FileDiff* file : files) {
    std::vector<Fact> facts;
    for (const DiffLine& line : file_lines(*file, options.verbose)) {
      facts.push_back({fmt::format("{}:", line.label), line.text});
    }
    const std::string section =
        fmt::format("\n### {}\n\n{}", markdown::code(file_title(*file)), markdown::list_of(facts));
    if (room.takes(section.size())) out += section;
  }
  return out + room.left_out("rig");
}

}  // namespace riglint
