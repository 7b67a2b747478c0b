// The report that people read. One cause often shows in many clips and nodes, so its findings are told
// together, and a fix that repeats is not spelt out again.
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "checks/registry.hpp"
#include "report/entries.hpp"
#include "report/report.hpp"
#include "report/sparkline.hpp"
#include "report/text_lines.hpp"
#include "report/wording.hpp"

namespace riglint {
namespace {

/// Findings with the same key have fixes that differ only in their names.
using RemedyKey = std::tuple<std::string_view, std::string_view, bool, std::optional<Remedy::Kind>>;

RemedyKey remedy_of(const Finding& finding) {
  return {finding.check, finding.kind, finding.quiet,
          finding.remedies.empty() ? std::nullopt : std::optional(finding.remedies.front().kind)};
}

/// "Up to", since a repair can still fail its proof. Nothing where there are none.
std::string fixable_line(const RunResult& run) {
  std::size_t fixable = 0;
  std::size_t with_all = 0;
  for (const FileResult& file : run.files) {
    for (const Finding& finding : file.findings) {
      fixable += finding.fixable != Fixable::no ? 1 : 0;
      with_all += finding.fixable == Fixable::with_all ? 1 : 0;
    }
  }
  if (fixable == 0) return "";
  return fmt::format(
      "`riglint fix{}` will try to repair {}{}.\n", with_all == fixable ? " --all" : "",
      counted(fixable, "finding"),
      with_all == 0 || with_all == fixable ? "" : fmt::format(", {} of them only with --all", with_all));
}

class TextWriter {
 public:
  explicit TextWriter(const ReportOptions& options) : options_(options) {}

  std::string write(const RunResult& run) {
    for (const FileResult& file : run.files) write_file(file);
    const std::vector<std::string> notices = all_notices(run);
    for (const std::string& notice : notices) line(0, "note:", ansi::cyan, notice);
    if (!notices.empty()) out_ += '\n';
    return out_ + summary_text(run) + '\n' + fixable_line(run);
  }

 private:
  void line(std::size_t indent, std::string_view label, std::string_view color, std::string_view text) {
    out_ += text_line(indent, label, options_.color ? color : "", text);
  }

  void write_file(const FileResult& file) {
    const std::size_t start = out_.size();
    line(0, path_to_start_a_line(file.path), ansi::bold, "");
    const std::size_t body = out_.size();
    if (file.error && options_.file_errors) {
      line(2, fmt::format("error[{}]", file.error->code), ansi::red, file.error->message);
    }
    write_controls(file);
    std::vector<Finding> uncontrolled;
    const bool has_controls = !std::ranges::all_of(file.findings, &std::string::empty, &Finding::control);
    if (has_controls) {
      std::ranges::copy_if(file.findings, std::back_inserter(uncontrolled), &std::string::empty,
                           &Finding::control);
    }
    std::map<std::string_view, std::vector<ReportEntry>> by_clip_file;
    for (ReportEntry& entry : entries_of(has_controls ? uncontrolled : file.findings)) {
      const Finding& head = *entry.head.front();
      if (!head.quiet || options_.verbose) {
        by_clip_file[head.clip_source.file].push_back(std::move(entry));
      }
    }
    write_findings(file, by_clip_file[""]);
    if (!file.unsimulated.empty()) line(2, "not simulated:", ansi::cyan, join(file.unsimulated, "; "));
    for (const std::string& notice : file.notices) line(2, "note:", ansi::cyan, notice);
    for (const ClipResult& clip : file.clips) {
      if (options_.curves) write_clip_curves(clip);
    }
    out_.size() == body ? out_.resize(start) : out_.push_back('\n');
    for (const auto& [clip_file, entries] : by_clip_file) {
      if (clip_file.empty()) continue;
      line(0, path_to_start_a_line(std::string(clip_file)), ansi::bold,
           fmt::format("(played on {})", file.path));
      write_findings(file, entries);
      out_ += '\n';
    }
  }

  /// Where many causes share one remedy, the worst shows it, and the others get a line each.
  void write_findings(const FileResult& file, const std::vector<ReportEntry>& entries) {
    constexpr std::size_t most_in_full = 3;
    std::map<RemedyKey, std::vector<const ReportEntry*>> by_remedy;
    for (const ReportEntry& entry : entries) by_remedy[remedy_of(*entry.head.front())].push_back(&entry);
    for (const ReportEntry& entry : entries) {
      const std::vector<const ReportEntry*>& alike = by_remedy[remedy_of(*entry.head.front())];
      const bool folds = alike.size() > most_in_full && !options_.verbose;
      if (!folds || alike.front() == &entry) write_entry(file, entry);
      if (!folds || alike.front() != &entry) continue;
      line(4, "likewise", ansi::dim,
           fmt::format("for {} (--verbose shows each in full):", counted(alike.size() - 1, "more cause")));
      for (const ReportEntry* other : std::span(alike).subspan(1)) {
        write_in_brief(6, other->head);
        for (const CauseFindings& below : other->below) write_in_brief(8, below);
      }
    }
  }

  /// One control is one entry, however many generated bones it drives.
  void write_controls(const FileResult& file) {
    for (const std::vector<CauseFindings>& causes : group_by_control(file.findings, options_.verbose)) {
      write_cause(2, file, causes.front());
      std::map<std::string_view, std::vector<const Finding*>> by_check;
      for (const CauseFindings& cause : std::span(causes).subspan(1)) {
        if (options_.verbose) {
          write_cause(4, file, cause);
        } else {
          by_check[cause.front()->check].push_back(cause.front());
        }
      }
      for (const auto& [check, findings] : by_check) {
        std::vector<std::string> names;
        for (const Finding* finding : findings) {
          if (std::ranges::count(names, finding->cause) == 0) names.push_back(finding->cause);
        }
        const Finding& worst = *findings.front();
        line(4, fmt::format("also from {}:", worst.control), ansi::dim,
             fmt::format("{} at {}, up to {} ({})", check, listed(names), value_text(worst),
                         severity_name(worst.severity)));
        if (worst.cause == worst.control && worst.fix != causes.front().front()->fix) {
          line(6, "fix:", ansi::green, worst.fix);
        }
      }
    }
  }

  void write_entry(const FileResult& file, const ReportEntry& entry) {
    const Finding& head = *entry.head.front();
    if (entry.below.empty()) return write_cause(2, file, entry.head);
    line(2, fmt::format("{}[{}]", severity_name(entry.severity), head.check), color_of(entry.severity),
         fmt::format(
             "a chain of {} starts at {}; the others may follow from it, so mend it first and lint again",
             counted(entry.below.size() + 1, "cause"), head.cause));
    write_cause(4, file, entry.head);
    for (const CauseFindings& below : entry.below) {
      // A cause that is graver than the head needs its own fix, in case the head is meant.
      const bool in_full =
          options_.verbose || (&below == &entry.below.front() && entry.severity > head.severity);
      in_full ? write_cause(4, file, below) : write_in_brief(4, below);
    }
  }

  void write_in_brief(std::size_t indent, const CauseFindings& cause) {
    line(indent, severity_name(cause.front()->severity), color_of(cause.front()->severity),
         brief_text(cause));
  }

  static std::string_view color_of(Severity severity) {
    return severity == Severity::error     ? ansi::red
           : severity == Severity::warning ? ansi::yellow
                                           : ansi::cyan;
  }

  void write_cause(std::size_t indent, const FileResult& file, const CauseFindings& group) {
    const Finding& worst = *group.front();
    // Most rigs have no other skin, and what is in this one is worn under any.
    const std::string variant = worst.skin == "default" ? "" : variant_text(worst);
    line(indent, fmt::format("{}[{}]", severity_name(worst.severity), worst.check), color_of(worst.severity),
         fmt::format("{}{}: {}", when_text(worst, false), variant, worst.message()));
    if (const FindingKind& kind = kind_of(worst); !worst.affected.empty() && !kind.message_names_affected) {
      line(indent + 2, fmt::format("{}:", kind.affected_heading), ansi::dim, listed(worst.affected));
    }
    const std::vector<std::string> others = other_clips(group);
    if (!others.empty()) line(indent + 2, "also in:", ansi::dim, listed(others));
    const auto clip =
        std::ranges::find_if(file.clips, [&](const ClipResult& c) { return c.index == worst.clip_index; });
    for (const auto& [check, curve] : all_curves()) {
      if (check->id == worst.check && curve->under_findings && clip != file.clips.end()) {
        write_curve(*curve, clip->curves, false);
      }
    }
    if (is_engine_scene(file)) line(indent + 2, "at:", ansi::dim, place_text(file, worst));
    line(indent + 2, "fix:", ansi::green, worst.fix);
  }

  void write_sparkline(std::string_view name, std::span<const double> values) {
    const auto [low, high] = std::ranges::minmax(values);
    const std::string range =
        rounded(low) == rounded(high) ? rounded(low) : fmt::format("{} to {}", rounded(low), rounded(high));
    line(4, fmt::format("{:<13}", name), ansi::dim, fmt::format("{} {}", sparkline(values), range));
  }

  /// Of a curve with views: every view in which it is not zero, or only the one in which it changes most.
  void write_curve(const CheckCurve& curve, const Curves& curves, bool every_view) {
    const std::vector<std::string> keys = keys_of(curve);
    if (!std::ranges::all_of(keys, [&](const std::string& key) { return curves.contains(key); })) return;
    const std::string label = fmt::format("{}{}", curve.label, curve.unit == "degrees" ? ", degrees" : "");
    if (!curve.per_view) return write_sparkline(label, curves.at(keys[0]));
    const auto change = [&](const std::string& key) {
      const auto [low, high] = std::ranges::minmax(curves.at(key));
      return std::pair(high - low, high);
    };
    const std::string& liveliest = *std::ranges::max_element(keys, {}, change);
    for (std::size_t view = 0; view < keys.size(); ++view) {
      if (every_view ? change(keys[view]).second > 0 : keys[view] == liveliest) {
        write_sparkline(fmt::format("{} {}", label, view_names[view]), curves.at(keys[view]));
      }
    }
  }

  void write_clip_curves(const ClipResult& clip) {
    line(2, "clip", ansi::dim,
         fmt::format("{}, frames {} at {} fps", clip.name,
                     range_text({clip.first_frame, clip.first_frame + static_cast<int>(clip.frames) - 1}),
                     rounded(clip.fps, 5)));
    for (const auto& [check, curve] : all_curves()) write_curve(*curve, clip.curves, true);
  }

  const ReportOptions& options_;
  std::string out_;
};

}  // namespace

std::string text_report(const RunResult& run, const ReportOptions& options) {
  return TextWriter(options).write(run);
}

}  // namespace riglint
