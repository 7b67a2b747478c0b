// The report that people read, laid out as a compiler's is: an entry for each root cause, with a headline,
// its place, the line at fault, and a fact to a line.
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "checks/registry.hpp"
#include "report/entry_facts.hpp"
#include "report/quote.hpp"
#include "report/report.hpp"
#include "report/sparkline.hpp"
#include "report/text_lines.hpp"
#include "report/wording.hpp"

namespace riglint {
namespace {

/// Findings with the same key have fixes that differ only in their names.
using RemedyKey = std::tuple<std::string_view, std::string_view, bool, Fixable, std::optional<Remedy::Kind>>;

RemedyKey remedy_of(const ReportEntry& entry) {
  const Finding& head = *entry.head.front();
  return {head.check, head.kind, head.quiet, head.fixable,
          head.remedies.empty() ? std::nullopt : std::optional(head.remedies.front().kind)};
}

/// "Will try", since a repair can still fail its proof. Nothing where there are none.
std::string fixable_sentence(const RunResult& run) {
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
      "`riglint fix{}` will try to repair {}{}.", with_all == fixable ? " --all" : "",
      counted(fixable, "finding"),
      with_all == 0 || with_all == fixable ? "" : fmt::format(", {} of them only with --all", with_all));
}

/// Where to read on. Nothing where there is no fault.
std::string explain_sentence(const RunResult& run) {
  std::set<std::string> checks;
  bool may_be_meant = false;
  for (const FileResult& file : run.files) {
    for (const Finding& finding : file.findings) {
      if (!is_fault(finding)) continue;
      checks.insert(finding.check);
      may_be_meant |= std::ranges::count(finding.remedies, Remedy::Kind::waive, &Remedy::kind) > 0;
    }
  }
  if (checks.empty()) return "";
  const std::vector<std::string> others(std::next(checks.begin()), checks.end());
  return fmt::format("`riglint explain {}` has the steps by hand{}.{}", *checks.begin(),
                     others.empty() ? "" : "; likewise for " + listed(others, others.size()),
                     may_be_meant ? "\nFor what is meant, add an [[allow]] to riglint.toml." : "");
}

class TextWriter {
 public:
  explicit TextWriter(const ReportOptions& options) : options_(options), lines_(options), quoter_(options) {}

  std::string write(const RunResult& run) {
    for (const FileResult& file : run.files) write_file(file);
    const std::vector<std::string> notices = all_notices(run);
    for (const std::string& notice : notices) lines_.heading(0, "note:", Tone::note, notice);
    if (!notices.empty()) lines_.blank();
    for (const std::string& text :
         {summary_text(run, counts_aside(run)), fixable_sentence(run), explain_sentence(run)}) {
      lines_.sentences(text);
    }
    return lines_.text();
  }

 private:
  void write_facts(const std::vector<Fact>& facts, std::size_t indent = 0) {
    for (const Fact& fact : facts) lines_.fact(fact, indent);
  }

  /// The totals count findings, and this squares them with the entries.
  [[nodiscard]] std::string counts_aside(const RunResult& run) const {
    std::size_t quiet = 0;
    std::size_t loud = 0;
    for (const FileResult& file : run.files) {
      for (const Finding& finding : file.findings) ++(finding.quiet ? quiet : loud);
    }
    return (loud > loud_entries_ ? " from " + counted(loud_entries_, "root cause") : "") +
           (options_.verbose && quiet > 0 ? ", " + counted(quiet, "quiet note") : "");
  }

  void write_file(const FileResult& file) {
    if (file.error && options_.file_errors) {
      lines_.heading(0, head_label(Severity::error, file.error->code), Tone::bad, file.error->message);
      lines_.fact(arrow_to(file.path));
      lines_.blank();
    }
    write_entries(file);
    if (const std::vector<std::string> notes = file_notes(file); !notes.empty()) {
      for (const std::string& note : notes) lines_.heading(0, "note:", Tone::note, note);
      lines_.fact(arrow_to(file.path));
      lines_.blank();
    }
    if (options_.curves && !file.clips.empty()) write_curves(file);
  }

  /// Where many causes share one remedy, the worst shows it, and the others get only their heads and places.
  void write_entries(const FileResult& file) {
    constexpr std::size_t most_in_full = 3;
    const std::vector<ReportEntry> entries = root_causes_of(file.findings, options_.verbose);
    loud_entries_ += static_cast<std::size_t>(
        std::ranges::count_if(entries, [](const ReportEntry& entry) { return !entry.head.front()->quiet; }));
    std::map<RemedyKey, std::vector<const ReportEntry*>> by_remedy;
    for (const ReportEntry& entry : entries) {
      if (entry.below.empty() && entry.head.front()->control.empty()) {
        by_remedy[remedy_of(entry)].push_back(&entry);
      }
    }
    for (const ReportEntry& entry : entries) {
      const Finding& head = *entry.head.front();
      const std::vector<const ReportEntry*>& alike = by_remedy[remedy_of(entry)];
      lines_.heading(0, head_label(entry.severity, head.check), tone_of(entry.severity), head.headline);
      if (options_.verbose || alike.size() <= most_in_full || alike.front() == &entry ||
          !std::ranges::binary_search(alike, &entry)) {
        write_in_full(file, entry);
      } else {
        lines_.fact(place_fact(file, head, quoter_.quote(place_of(file, head), head.cause)));
        lines_.fact(
            {"fix:",
             fmt::format("as for {}, above; --verbose shows it in full", alike.front()->head.front()->cause),
             Tone::good});
      }
      lines_.blank();
    }
  }

  void write_in_full(const FileResult& file, const ReportEntry& entry) {
    constexpr std::size_t member_indent = 4;
    write_cause(file, entry.head, 0);
    if (!options_.verbose) write_facts(member_facts(entry, false));
    write_facts(remedy_facts(file, entry, options_));
    if (!options_.verbose) return;
    for (const CauseFindings& member : entry.below) {
      const Finding& worst = *member.front();
      lines_.heading(member_indent, "with it, " + head_label(worst.severity, worst.check),
                     tone_of(worst.severity), worst.headline);
      write_cause(file, member, member_indent);
      write_facts(hand_facts(worst, "by hand:", true), member_indent);
    }
  }

  void write_cause(const FileResult& file, const CauseFindings& cause, std::size_t indent) {
    const Finding& worst = *cause.front();
    const std::size_t room = options_.width - TextLines::fact_column - indent;
    const Quote quote = quoter_.quote(place_of(file, worst), worst.cause);
    lines_.fact(place_fact(file, worst, quote), indent);
    write_facts(quote_rows(quote, room), indent);
    write_facts(cause_facts(file, cause, options_.verbose), indent);
    const auto clip =
        std::ranges::find_if(file.clips, [&](const ClipResult& c) { return c.index == worst.clip_index; });
    for (const auto& [check, curve] : all_curves()) {
      const bool is_told = curve->under_findings && (options_.verbose || !curve->per_view);
      if (check->id == worst.check && is_told && clip != file.clips.end()) {
        write_facts(curve_facts(*curve, clip->curves, false, room), indent);
      }
    }
  }

  void write_curves(const FileResult& file) {
    constexpr std::size_t indent = 8;  // for the longest label
    lines_.heading(0, path_to_start_a_line(file.path), Tone::title, "");
    for (const ClipResult& clip : file.clips) {
      const FrameRange frames{clip.first_frame, clip.first_frame + static_cast<int>(clip.frames) - 1};
      lines_.heading(
          2, "clip", Tone::plain,
          fmt::format("{}, frames {} at {} fps", clip.name, range_text(frames), rounded(clip.fps, 5)));
      for (const auto& [check, curve] : all_curves()) {
        write_facts(curve_facts(*curve, clip.curves, true, options_.width - TextLines::fact_column - indent),
                    indent);
      }
    }
    lines_.blank();
  }

  const ReportOptions& options_;
  TextLines lines_;
  Quoter quoter_;
  std::size_t loud_entries_ = 0;
};

}  // namespace

std::string text_report(const RunResult& run, const ReportOptions& options) {
  return TextWriter(options).write(run);
}

}  // namespace riglint
