// The Markdown of `check`: a table with a row for each root cause, gravest first, and their facts folded away
// below it.
#include <fmt/format.h>

#include <algorithm>

#include "report/entry_facts.hpp"
#include "report/markdown.hpp"
#include "report/report.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

struct MarkdownRow {
  std::pair<int, double> rank;
  std::string cells;
  std::string facts;
};

/// What could not be linted comes before any finding, and a file's notes after all.
constexpr std::pair<int, double> first_rank{-3, 0};
constexpr std::pair<int, double> last_rank{1, 0};

std::string row_of(Severity severity, std::string_view rule, std::string_view what, const std::string& where,
                   std::string_view moves = "") {
  return fmt::format("| {} | {} | {} | {} | {} |\n",
                     severity == Severity::error ? "**error**" : severity_name(severity),
                     markdown::cell(markdown::words(rule)), markdown::cell(markdown::words(what)),
                     markdown::cell(where), moves);
}

MarkdownRow entry_row(const FileResult& file, const ReportEntry& entry, const ReportOptions& options) {
  const Finding& head = *entry.head.front();
  const std::string where =
      markdown::code(place_text(file, head)) + ", " + markdown::words(moment_text(file, head));
  const std::string more = entry.below.empty() ? "" : ", with " + counted(entry.below.size(), "more cause");
  std::string facts = fmt::format("\n**{}** {}\n\n- **in:** {}\n", head_label(entry.severity, head.check),
                                  markdown::words(head.headline), where);
  for (const std::vector<Fact>& some :
       {cause_facts(file, entry.head, options.verbose), member_facts(entry, options.verbose),
        remedy_facts(file, entry, options)}) {
    facts += markdown::list_of(some);
  }
  return {{-static_cast<int>(entry.severity), rank_of(head).second},
          row_of(entry.severity, head.check, head.headline + more, where,
                 head.displacement ? share_text(*head.displacement) : ""),
          std::move(facts)};
}

}  // namespace

std::string markdown_report(const RunResult& run, const ReportOptions& options) {
  std::vector<MarkdownRow> rows;
  for (const FileResult& file : run.files) {
    const std::string path = markdown::code(file.path);
    if (file.error) {
      rows.push_back({first_rank, row_of(Severity::error, "not-linted", file.error->message, path)});
    }
    for (const ReportEntry& entry : root_causes_of(file.findings, options.verbose)) {
      rows.push_back(entry_row(file, entry, options));
    }
    for (const std::string& note : file_notes(file)) {
      rows.push_back({last_rank, row_of(Severity::note, "notice", note, path)});
    }
  }
  std::ranges::stable_sort(rows, {}, &MarkdownRow::rank);

  markdown::Room room(options);
  std::string out = markdown::opening("riglint", summary_text(run), notices_and_shortfall(run), room);
  if (!rows.empty()) {
    out += "\n| Severity | Check | What is wrong | Where | Moves the picture |\n|---|---|---|---|--:|\n";
  }
  std::string facts;
  for (const MarkdownRow& row : rows) {
    if (!room.takes(row.cells.size() + row.facts.size())) continue;
    out += row.cells;
    facts += row.facts;
  }
  out += room.left_out("row");
  return facts.empty()
             ? out
             : fmt::format("{}\n<details><summary>Facts and fixes</summary>\n{}\n</details>\n", out, facts);
}

}  // namespace riglint
