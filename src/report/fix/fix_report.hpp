#pragma once

#include <span>
#include <string>

#include "repair/outcome.hpp"
#include "report/report.hpp"

namespace riglint {

using FixFormat = FormatOf<FixRun>;

std::span<const FixFormat> all_fix_formats();

/// With `verbose`, it lists every edit, and the notes.
std::string fix_text_report(const FixRun& run, const ReportOptions& options);
std::string fix_markdown_report(const FixRun& run, const ReportOptions& options);
std::string fix_json_report(const FixRun& run, const ReportOptions& options);
/// The page of `diff`, on which the input is the old version, with what was repaired and declined.
std::string fix_html_report(const FixRun& run, const ReportOptions& options);

struct FixTotals {
  std::size_t repaired = 0;  // these two are of errors and warnings
  std::size_t declined = 0;
  std::size_t repaired_notes = 0;
  std::size_t failed_files = 0;
};

FixTotals totals_of(const FixRun& run);

std::string fix_totals_text(const FixRun& run);

/// Follows "moved".
std::string movement_text(const Movement& moved);
/// For a repair that has some.
std::string attachments_text(const Repair& repair, bool in_full);

}  // namespace riglint
