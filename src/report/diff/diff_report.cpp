#include "report/diff/diff_report.hpp"

#include <array>

namespace riglint {

std::span<const DiffFormat> all_diff_formats() {
  static constexpr std::array formats{
      DiffFormat{"text", diff_text_report},     DiffFormat{"markdown", diff_markdown_report},
      DiffFormat{"json", diff_json_report},     DiffFormat{"html", diff_html_report},
      DiffFormat{"github", diff_github_report},
  };
  return formats;
}

}  // namespace riglint
