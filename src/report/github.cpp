// GitHub Actions workflow commands, which the runner turns into annotations.
#include "report/github.hpp"

#include <fmt/format.h>

#include <utility>

#include "report/report.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string command_escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    out += special.find(c) == std::string::npos ? std::string(1, c)
                                                : fmt::format("%{:02X}", static_cast<unsigned>(c));
  }
  return printable(out);
}

}  // namespace

std::string workflow_command(const Annotation& annotation) {
  constexpr std::string_view in_message = "%\r\n";
  constexpr std::string_view in_property = "%\r\n:,";
  // The log shows only the message, and a binary file has no diff for the annotation to sit on.
  const std::string prefix = annotation.path.empty() ? "" : printable(annotation.path) + ": ";
  const std::string place =
      annotation.path.empty()
          ? ""
          : fmt::format("file={},line={},", command_escaped(annotation.path, in_property), annotation.line);
  return fmt::format("::{} {}title={}::{}\n",
                     annotation.severity == Severity::note ? "notice" : severity_name(annotation.severity),
                     place, command_escaped("riglint " + annotation.rule, in_property),
                     command_escaped(prefix + join(annotation.text, "\n"), in_message));
}

std::string github_report(const RunResult& run, const ReportOptions& /*options*/) {
  // GitHub shows ten annotations of each severity, so a cause gets one, and all skipped checks share one.
  std::string out;
  Annotation skipped{.rule = "skipped", .text = skipped_sentences(run)};
  bool skipped_is_due = !skipped.text.empty();
  for (const Annotation& annotation : annotations_of(run, true)) {
    if (annotation.severity == Severity::note && std::exchange(skipped_is_due, false)) {
      out += workflow_command(skipped);
    }
    if (annotation.kind != Annotation::Kind::skipped) out += workflow_command(annotation);
  }
  return out + totals_text(run) + '\n';
}

}  // namespace riglint
