#include "report/report.hpp"

#include <algorithm>
#include <array>

namespace riglint {

std::span<const ReportFormat> all_report_formats() {
  static constexpr std::array formats{
      ReportFormat{"text", text_report},       ReportFormat{"json", json_report},
      ReportFormat{"html", html_report, true}, ReportFormat{"sarif", sarif_report},
      ReportFormat{"junit", junit_report},     ReportFormat{"github", github_report},
      ReportFormat{"gitlab", gitlab_report},
  };
  return formats;
}

const ReportFormat* find_report_format(std::string_view name) {
  const auto formats = all_report_formats();
  const auto found = std::ranges::find(formats, name, &ReportFormat::name);
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace riglint
