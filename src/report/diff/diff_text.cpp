#include <fmt/format.h>

#include <limits>

#include "report/diff/diff_report.hpp"
#include "report/diff/diff_wording.hpp"
#include "report/sparkline.hpp"
#include "report/text_lines.hpp"

namespace riglint {
namespace {

/// With these, a file in which everything changed still fits a screen.
constexpr std::size_t clips_on_a_screen = 6;
constexpr std::size_t causes_on_a_screen = 3;
constexpr std::size_t label_width = 8;

std::string_view color_of_tone(DiffLine::Tone tone) {
  constexpr std::string_view colors[] = {ansi::dim, ansi::yellow, ansi::red, ansi::green, ansi::cyan};
  return colors[static_cast<std::size_t>(tone)];
}

std::string displacement_sparkline(const ClipDifference& clip) {
  std::vector<double> shares;
  shares.reserve(clip.moves.size());
  for (const Move& move : clip.moves) shares.push_back(move.share_of_height);
  return sparkline(shares);
}

std::string file_diff_text(const FileDiff& file, const ReportOptions& options) {
  const auto color = [&](std::string_view code) { return options.color ? code : ""; };
  std::string out = text_line(0, path_to_start_a_line(file_title(file)), color(ansi::bold), "");
  if (file.error) {
    if (!options.file_errors) return "";
    return out +
           text_line(2, fmt::format("error[{}]", file.error->code), color(ansi::red), file.error->message) +
           '\n';
  }
  const auto most = [&](std::size_t usually) {
    return options.verbose ? std::numeric_limits<std::size_t>::max() : usually;
  };
  const ClipDifference* largest = largest_change(file.difference);
  for (const std::vector<DiffLine>& lines :
       {clip_lines(file.difference, most(clips_on_a_screen)),
        findings_lines(file.difference.findings, most(causes_on_a_screen)),
        rig_lines(file, most(clips_on_a_screen))}) {
    for (const DiffLine& line : lines) {
      out += text_line(2, fmt::format("{:<{}}", line.label, label_width), color(color_of_tone(line.tone)),
                       line.text);
      if (line.clip != nullptr && line.clip->has_moved && (line.clip == largest || options.verbose)) {
        out += text_line(3 + label_width, displacement_sparkline(*line.clip), color(ansi::dim), "");
      }
    }
  }
  return out + '\n';
}

}  // namespace

std::string diff_text_report(const DiffRun& run, const ReportOptions& options) {
  std::string out;
  for (const FileDiff& file : run.files) {
    // Among many, a file that was only saved again is counted and no more.
    const bool is_idle = status_of(file) == FileStatus::same && file.difference.notices.empty();
    if (!is_idle || run.files.size() == 1 || options.verbose) out += file_diff_text(file, options);
  }
  for (const std::string& notice : run.notices) {
    out += text_line(0, "note:", options.color ? ansi::cyan : "", notice);
  }
  return out + diff_totals_text(run) + '\n';
}

}  // namespace riglint
