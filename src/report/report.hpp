#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lint/result.hpp"

namespace riglint {

struct ReportOptions {
  bool color = false;
  bool quiet_notes = false;  // show these too
  bool curves = false;
  bool file_errors = true;  // false where they go to the same terminal as diagnostics
};

struct ReportFormat {
  std::string_view name;
  std::string (*render)(const RunResult& run, const ReportOptions& options);
  bool needs_playback = false;  // it draws the clips, if `record_playbacks` has run
};

std::span<const ReportFormat> all_report_formats();
/// Null for an unknown name.
const ReportFormat* find_report_format(std::string_view name);

std::string text_report(const RunResult& run, const ReportOptions& options);
std::string json_report(const RunResult& run, const ReportOptions& options);
std::string html_report(const RunResult& run, const ReportOptions& options);
std::string sarif_report(const RunResult& run, const ReportOptions& options);
std::string junit_report(const RunResult& run, const ReportOptions& options);
std::string github_report(const RunResult& run, const ReportOptions& options);
std::string gitlab_report(const RunResult& run, const ReportOptions& options);

}  // namespace riglint
