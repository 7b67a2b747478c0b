// A report only words a result that is already final. It measures nothing, and names no check.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lint/result.hpp"

namespace riglint {

struct ReportOptions {
  bool color = false;
  bool verbose = false;  // show quiet notes too, and fold nothing
  bool curves = false;
  bool file_errors = true;  // false where they go to the same terminal as diagnostics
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
std::string json_report(const RunResult& run, const ReportOptions& options);
/// It draws the clips, if `record_playbacks` has run.
std::string html_report(const RunResult& run, const ReportOptions& options);
std::string sarif_report(const RunResult& run, const ReportOptions& options);
std::string junit_report(const RunResult& run, const ReportOptions& options);
std::string github_report(const RunResult& run, const ReportOptions& options);
std::string gitlab_report(const RunResult& run, const ReportOptions& options);

}  // namespace riglint
