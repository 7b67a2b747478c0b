#include "report/fix/fix_report.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {

std::span<const FixFormat> all_fix_formats() {
  static constexpr std::array<FixFormat, 4> formats{{{"text", fix_text_report},
                                                     {"markdown", fix_markdown_report},
                                                     {"json", fix_json_report},
                                                     {"html", fix_html_report}}};
  return formats;
}

FixTotals totals_of(const FixRun& run) {
  FixTotals totals;
  for (const FileFix& file : run.files) {
    totals.failed_files += file.result.error ? 1 : 0;
    for (const FindingOutcome& outcome : file.log.outcomes) {
      if (is_fault(outcome.finding)) {
        ++(outcome.repair ? totals.repaired : totals.declined);
      } else if (outcome.repair) {
        ++totals.repaired_notes;
      }
    }
  }
  return totals;
}

std::string fix_totals_text(const FixRun& run) {
  const FixTotals totals = totals_of(run);
  std::string text =
      totals.repaired + totals.declined > 0
          ? fmt::format("{} repaired, {} declined", counted(totals.repaired, "finding"), totals.declined)
      : totals.repaired_notes > 0 ? counted(totals.repaired_notes, "note") + " repaired"
                                  : "nothing to repair";
  if (const std::size_t waived = summarise(run.checked).waived; waived > 0) {
    text += fmt::format(", {} waived", waived);
  }
  std::vector<std::string> sentences;
  const std::size_t done = run.files.size() - totals.failed_files;
  if (done > 0 || totals.failed_files == 0) {
    sentences.push_back(fmt::format("{}: {}.", counted(done, "file"), text));
  }
  if (totals.failed_files > 0) {
    sentences.push_back(counted(totals.failed_files, "file") + " could not be repaired.");
  }
  if (run.is_dry) sentences.emplace_back("This was a dry run: no rig was written.");
  return join(sentences, " ");
}

std::string attachments_text(const Repair& repair, bool in_full) {
  std::vector<std::string> moves;
  moves.reserve(repair.attachments.size());
  for (const AttachmentMove& move : repair.attachments) {
    moves.push_back(fmt::format("{} on {}", share_text(move.share_of_height), move.node));
  }
  return "what the game attaches would move by up to " + listed(moves, in_full ? moves.size() : 1);
}

std::string movement_text(const Movement& moved) {
  if (moved.share_of_height == 0) return "nothing in the clips themselves";
  return fmt::format(
      "at most {} of the height, at {} {}", share_text(moved.share_of_height), moved.node,
      moved.clip ? fmt::format("on frame {} of {}", moved.frame, *moved.clip) : "in the rest pose");
}

}  // namespace riglint
