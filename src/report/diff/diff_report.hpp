#pragma once

#include <span>
#include <string>

#include "compare/diff_run.hpp"
#include "report/report.hpp"

namespace riglint {

using DiffFormat = FormatOf<DiffRun>;

std::span<const DiffFormat> all_diff_formats();

/// With `verbose`, no list is cut short.
std::string diff_text_report(const DiffRun& run, const ReportOptions& options);
std::string diff_markdown_report(const DiffRun& run, const ReportOptions& options);
std::string diff_json_report(const DiffRun& run, const ReportOptions& options);
/// It plays each file that has a `playback`.
std::string diff_html_report(const DiffRun& run, const ReportOptions& options);
std::string diff_github_report(const DiffRun& run, const ReportOptions& options);

}  // namespace riglint
