#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "report/report.hpp"
#include "report/sparkline.hpp"
#include "report/wording.hpp"
#include "simulate/silhouette.hpp"

namespace riglint {
namespace {

class TextWriter {
 public:
  explicit TextWriter(const ReportOptions& options) : options_(options) {}

  std::string write(const RunResult& run) {
    for (const FileResult& file : run.files) write_file(file);
    const std::vector<std::string> notices = all_notices(run);
    for (const std::string& notice : notices) line(0, "note:", cyan, notice);
    if (!notices.empty()) out_ += '\n';
    return out_ + summary_text(run) + '\n';
  }

 private:
  static constexpr std::string_view bold = "1", dim = "2", red = "1;31", green = "32", yellow = "1;33",
                                    cyan = "36";

  /// Every piece of a file's own text goes through here, and so through `printable`.
  void line(std::size_t indent, std::string_view label, std::string_view color, std::string_view text) {
    out_.append(indent, ' ');
    out_ += options_.color ? fmt::format("\x1b[{}m{}\x1b[0m", color, printable(label)) : printable(label);
    if (!text.empty()) out_ += ' ' + printable(text);
    out_ += '\n';
  }

  void write_file(const FileResult& file) {
    const std::size_t start = out_.size();
    // A CI runner takes a line that starts with :: or ## for a command.
    const bool is_command = file.path.find_first_of(" :#") == 0;
    line(0, is_command ? "./" + file.path : file.path, bold, "");
    const std::size_t body = out_.size();
    if (file.error && options_.file_errors)
      line(2, fmt::format("error[{}]", file.error->code), red, file.error->message);
    for (const std::vector<const Finding*>& group : group_by_cause(file.findings)) {
      if (!group.front()->quiet || options_.quiet_notes) write_cause(file, group);
    }
    if (!file.unsimulated.empty()) line(2, "not simulated:", cyan, join(file.unsimulated, "; "));
    for (const std::string& notice : file.notices) line(2, "note:", cyan, notice);
    for (const ClipResult& clip : file.clips) {
      if (options_.curves) write_clip_curves(clip);
    }
    if (out_.size() == body) return out_.resize(start);
    out_ += '\n';
  }

  void write_cause(const FileResult& file, const std::vector<const Finding*>& group) {
    const Finding& worst = *group.front();
    const std::string_view color = worst.severity == Severity::error     ? red
                                   : worst.severity == Severity::warning ? yellow
                                                                         : cyan;
    line(2, fmt::format("{}[{}]", severity_name(worst.severity), worst.check), color,
         fmt::format("{}: {}", when_text(worst), worst.message));
    if (!worst.affected.empty())
      line(4, worst.check == "shear" ? "also skewed:" : "also on:", dim, listed(worst.affected));
    std::vector<std::string> others;
    for (const Finding* other : std::span(group).subspan(1)) {
      others.push_back(
          fmt::format("{} ({})", other->clip_index ? other->clip : "the rest pose", value_text(*other)));
    }
    if (!others.empty()) line(4, "also in:", dim, listed(others));
    const auto clip =
        std::ranges::find_if(file.clips, [&](const ClipResult& c) { return c.index == worst.clip_index; });
    if (worst.check == "area-drift" && clip != file.clips.end()) write_area_curves(clip->curves, false);
    line(4, "fix:", green, worst.fix);
  }

  void write_curve(std::string_view name, std::span<const double> values) {
    if (values.empty()) return;
    const auto [low, high] = std::ranges::minmax(values);
    const std::string range =
        rounded(low) == rounded(high) ? rounded(low) : fmt::format("{} to {}", rounded(low), rounded(high));
    line(4, fmt::format("{:<13}", name), dim, fmt::format("{} {}", sparkline(values), range));
  }

  void write_area_curves(const Curves& curves, bool every_view) {
    std::array<double, 3> totals{};
    for (std::size_t view = 0; view < totals.size(); ++view)
      totals[view] = std::reduce(curves.area[view].begin(), curves.area[view].end());
    const std::size_t largest_view = std::ranges::max_element(totals) - totals.begin();
    for (std::size_t view = 0; view < totals.size(); ++view) {
      if (every_view ? totals[view] > 0 : view == largest_view)
        write_curve(fmt::format("area {}", view_names[view]), curves.area[view]);
    }
    write_curve("size ratio", curves.size_ratio);
  }

  void write_clip_curves(const ClipResult& clip) {
    line(2, "clip", dim,
         fmt::format("{}, frames {}-{} at {} fps", clip.name, clip.first_frame,
                     clip.first_frame + static_cast<int>(clip.frames) - 1, rounded(clip.fps, 5)));
    write_area_curves(clip.curves, true);
    write_curve("skew, degrees", clip.curves.skew_deg);
    write_curve("anchor offset", clip.curves.anchor_offset);
  }

  const ReportOptions& options_;
  std::string out_;
};

}  // namespace

std::string text_report(const RunResult& run, const ReportOptions& options) {
  return TextWriter(options).write(run);
}

}  // namespace riglint
