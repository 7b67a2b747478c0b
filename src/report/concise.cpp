// A line for each cause, in the form that editors know from compilers. A binary file has its first line and
// column, so that one pattern matches all.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "report/entry_facts.hpp"
#include "report/quote.hpp"
#include "report/report.hpp"
#include "report/text_lines.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string concise_line(const Location& at, std::size_t column, Severity severity, std::string_view rule,
                         std::string_view text) {
  return printable(fmt::format("{}:{}:{}: {}[{}] {}", path_to_start_a_line(at.file), std::max(at.line, 1),
                               column, severity_name(severity), rule, text)) +
         '\n';
}

/// A reader's error opens with its line, if it has one.
int line_of(const FileError& error) {
  constexpr std::string_view opening = "line ";
  const std::string& text = error.message;
  int line = 0;
  if (text.starts_with(opening)) {
    std::from_chars(text.data() + opening.size(), text.data() + text.size(), line);
  }
  return line;
}

}  // namespace

std::string concise_report(const RunResult& run, const ReportOptions& options) {
  Quoter quoter(options);
  std::string out;
  for (const FileResult& file : run.files) {
    if (file.error) {
      out += concise_line({.file = file.path, .line = line_of(*file.error)}, 1, Severity::error,
                          file.error->code, file.error->message);
    }
    for (const CauseFindings& cause : group_by_cause(file.findings)) {
      const Finding& worst = *cause.front();
      if (worst.quiet && !options.verbose) continue;
      const Location at = place_of(file, worst);
      out +=
          concise_line(at, quoter.quote(at, worst.cause).column, worst.severity, worst.check,
                       fmt::format("{} ({}{}{})", worst.headline, moment_text(file, worst),
                                   cause.size() > 1 ? ", and " + counted(cause.size() - 1, "more clip") : "",
                                   at.file == file.path ? "" : ", played on " + file.path));
    }
    for (const std::string& note : file_notes(file)) {
      out += concise_line({file.path}, 1, Severity::note, "notice", note);
    }
  }
  for (const std::string& notice : all_notices(run)) out += "note: " + printable(notice) + '\n';
  return out + summary_text(run) + '\n';
}

}  // namespace riglint
