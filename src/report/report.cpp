#include "report/report.hpp"

#include <array>

namespace riglint {

std::span<const ReportFormat> all_report_formats() {
  static constexpr std::array formats{
      ReportFormat{"text", text_report},         ReportFormat{"concise", concise_report},
      ReportFormat{"markdown", markdown_report}, ReportFormat{"json", json_report},
      ReportFormat{"html", html_report},         ReportFormat{"sarif", sarif_report},
      ReportFormat{"junit", junit_report},       ReportFormat{"github", github_report},
      ReportFormat{"gitlab", gitlab_report},
  };
  return formats;
}

}  // namespace riglint
