#include "report/report.hpp"

namespace riglint {

std::string html_report(const RunResult& run, const ReportOptions& /*options*/) {
  std::string page = "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>riglint report</title>\n<pre>";
  for (const char c : text_report(run, {}))
    page += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  return page + "</pre>\n";
}

}  // namespace riglint
