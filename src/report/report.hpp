// A report only words a result that is already final. It measures nothing, and names no check.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lint/result.hpp"

namespace riglint {

/// The width of text that goes to no terminal.
constexpr std::size_t piped_width = 100;

struct ReportOptions {
  bool color = false;
  std::size_t width = piped_width;
  bool verbose = false;  // show quiet notes too, and fold nothing
  bool curves = false;
  bool file_errors = true;  // false where they go to the same terminal as diagnostics
  /// The text of a file that a finding points into, or nothing. Without this, no line is quoted.
  std::function<std::string(const std::string& file)> read_text;
  /// Those of this run that `riglint fix` would need, to see the same findings.
  std::vector<std::string> fix_flags;
};

/// One way to write the result of a command.
template <typename Run>
struct FormatOf {
  std::string_view name;
  std::string (*render)(const Run& run, const ReportOptions& options);
};

using ReportFormat = FormatOf<RunResult>;

std::span<const ReportFormat> all_report_formats();

std::string text_report(const RunResult& run, const ReportOptions& options);
/// A line for each cause, for editors.
std::string concise_report(const RunResult& run, const ReportOptions& options);
std::string markdown_report(const RunResult& run, const ReportOptions& options);
std::string json_report(const RunResult& run, const ReportOptions& options);
/// It draws the clips, if `record_playbacks` has run.
std::string html_report(const RunResult& run, const ReportOptions& options);
std::string sarif_report(const RunResult& run, const ReportOptions& options);
std::string junit_report(const RunResult& run, const ReportOptions& options);
std::string github_report(const RunResult& run, const ReportOptions& options);
std::string gitlab_report(const RunResult& run, const ReportOptions& options);

}  // namespace riglint
