#include <fmt/format.h>

#include "report/fix/fix_report.hpp"
#include "report/text_lines.hpp"
#include "report/wording.hpp"

namespace riglint {
namespace {

class FixWriter {
 public:
  explicit FixWriter(const ReportOptions& options) : options_(options) {}

  std::string write(const FixRun& run) {
    for (const FileFix& file : run.files) write_file(file);
    for (const std::string& notice : all_notices(run.checked)) line(0, "note:", ansi::cyan, notice);
    out_ += fix_totals_text(run) + '\n';
    for (const std::string& sentence : skipped_sentences(run.checked)) out_ += sentence + '\n';
    return out_;
  }

 private:
  void line(std::size_t indent, std::string_view label, std::string_view color, std::string_view text) {
    out_ += text_line(indent, label, options_.color ? color : "", text);
  }

  void write_file(const FileFix& file) {
    const std::size_t start = out_.size();
    const FileResult& result = file.result;
    line(0, path_to_start_a_line(result.path), ansi::bold, "");
    const std::size_t body = out_.size();
    if (result.error && options_.file_errors) {
      line(2, fmt::format("error[{}]", result.error->code), ansi::red, result.error->message);
    }
    for (std::size_t i = 0; i < file.log.repairs.size(); ++i) write_repair(file.log, i);
    for (const FindingOutcome& outcome : file.log.outcomes) {
      if (!outcome.repair && (outcome.finding.severity != Severity::note || options_.verbose)) {
        write_declined(result, outcome);
      }
    }
    if (file.log.repairs.size() > 1) line(2, "moved in all:", ansi::dim, movement_text(file.log.moved));
    if (!result.unsimulated.empty()) line(2, "not simulated:", ansi::cyan, join(result.unsimulated, "; "));
    for (const std::string& notice : result.notices) line(2, "note:", ansi::cyan, notice);
    if (!file.written.empty()) {
      line(2, "wrote:", ansi::dim,
           listed(file.written, 6) + (!file.log.repairs.empty()    ? ""
                                      : file.output == result.path ? ", to match the others"
                                                                   : ", with no repair"));
    }
    out_.size() == body ? out_.resize(start) : out_.push_back('\n');
  }

  void write_repair(const RepairLog& log, std::size_t index) {
    constexpr std::size_t most_findings = 6;
    const Repair& repair = log.repairs[index];
    line(2, "repaired:", ansi::green, repair.summary);
    std::size_t count = 0;
    for (const FindingOutcome& outcome : log.outcomes) {
      if (outcome.repair != index || (++count > most_findings && !options_.verbose)) continue;
      const Finding& finding = outcome.finding;
      line(4, "was:", ansi::dim,
           fmt::format("{}[{}] {}: {} ({})", severity_name(finding.severity), finding.check,
                       when_text(finding), finding.cause, value_text(finding)));
    }
    if (count > most_findings && !options_.verbose) {
      line(4, "was:", ansi::dim,
           fmt::format("{} more (--verbose lists them, and each edit)", count - most_findings));
    }
    for (const MadeEdit& edit : repair.edits) {
      if (options_.verbose) line(4, "edit:", ansi::dim, edit.text);
    }
    line(4, "moved:", ansi::dim, movement_text(repair.moved));
    if (!repair.attachments.empty()) {
      line(4, "props:", ansi::yellow, attachments_text(repair, options_.verbose));
    }
  }

  void write_declined(const FileResult& file, const FindingOutcome& outcome) {
    const Finding& finding = outcome.finding;
    line(2, "declined:", finding.severity == Severity::error ? ansi::red : ansi::yellow,
         fmt::format("{}[{}] {}: {}", severity_name(finding.severity), finding.check, when_text(finding),
                     finding.message()));
    if (!finding.edit_at.file.empty() || is_engine_scene(file)) {
      line(4, "in:", ansi::dim, place_text(file, finding));
    }
    line(4, "because:", ansi::dim, outcome.reason);
    line(4, "by hand:", ansi::green, finding.fix);
  }

  const ReportOptions& options_;
  std::string out_;
};

}  // namespace

std::string fix_text_report(const FixRun& run, const ReportOptions& options) {
  return FixWriter(options).write(run);
}

}  // namespace riglint
