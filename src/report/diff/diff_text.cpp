#include <fmt/format.h>

#include "report/diff/diff_report.hpp"
#include "report/diff/diff_wording.hpp"
#include "report/sparkline.hpp"
#include "report/text_lines.hpp"

namespace riglint {
namespace {

std::string displacement_sparkline(const ClipDifference& clip, std::size_t columns) {
  std::vector<double> shares;
  shares.reserve(clip.moves.size());
  for (const Move& move : clip.moves) shares.push_back(move.share_of_height);
  return sparkline(shares, columns);
}

void write_file_diff(const FileDiff& file, const ReportOptions& options, TextLines& lines) {
  constexpr std::size_t label_width = 8;
  constexpr std::size_t text_column = 3 + label_width;
  if (file.error && !options.file_errors) return;
  lines.heading(0, path_to_start_a_line(file_title(file)), Tone::title, "");
  if (file.error) {
    lines.heading(2, head_label(Severity::error, file.error->code), Tone::bad, file.error->message);
    return lines.blank();
  }
  const ClipDifference* largest = largest_change(file.difference);
  for (const DiffLine& line : file_lines(file, options.verbose)) {
    lines.labelled(2, fmt::format("{:<{}}", line.label, label_width), line.tone, line.text);
    if (line.clip != nullptr && line.clip->has_moved && (line.clip == largest || options.verbose)) {
      lines.labelled(text_column, displacement_sparkline(*line.clip, options.width - text_column),
                     Tone::plain, "");
    }
  }
  lines.blank();
}

}  // namespace

std::string diff_text_report(const DiffRun& run, const ReportOptions& options) {
  TextLines lines(options);
  for (const FileDiff& file : run.files) {
    if (is_worth_telling(file, run, options.verbose)) write_file_diff(file, options, lines);
  }
  for (const std::string& notice : run.notices) lines.heading(0, "note:", Tone::note, notice);
  lines.sentences(diff_totals_text(run));
  return lines.text();
}

}  // namespace riglint
