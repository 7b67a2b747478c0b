#include "report/wording.hpp"

#include <fmt/format.h>

#include <map>

#include "support/text.hpp"

namespace riglint {

std::vector<std::string> skipped_sentences(const RunResult& run) {
  std::map<std::string_view, std::map<std::string_view, std::size_t>> counts;  // by reason, then check
  for (const FileResult& file : run.files) {
    for (const ClipResult& clip : file.clips) {
      for (const CheckResult& check : clip.checks) {
        if (!check.reason.empty()) ++counts[check.reason][check.check];
      }
    }
  }
  std::vector<std::string> sentences;
  for (const auto& [reason, by_check] : counts) {
    std::vector<std::string> checks;
    std::size_t clips = 0;
    for (const auto& [check, count] : by_check) {
      checks.emplace_back(check);
      clips = std::max(clips, count);
    }
    sentences.push_back(
        fmt::format("Skipped {} in {}: {}.", listed(checks, 8), counted(clips, "clip"), printable(reason)));
  }
  return sentences;
}

std::string range_text(const FrameRange& range) {
  return fmt::format("{}{}{}", range.first, range.first < 0 ? " to " : "-", range.last);
}

std::string frames_text(std::span<const FrameRange> frames) {
  std::vector<std::string> ranges;
  ranges.reserve(frames.size());
  for (const FrameRange& range : frames) {
    ranges.push_back(range.first == range.last ? std::to_string(range.first) : range_text(range));
  }
  return listed(ranges);
}

std::string share_text(double share) { return rounded(100 * share) + "%"; }

std::string clip_text(const Finding& finding) {
  const std::string& file = finding.clip_source.file;
  return file.empty() ? finding.clip : fmt::format("{} of {}", finding.clip, file);
}

std::string when_text(const Finding& finding, bool names_clip_file) {
  if (!finding.clip_index) return "rest pose";
  std::string clip = names_clip_file ? clip_text(finding) : finding.clip;
  if (finding.frames.empty()) return clip;
  const bool single = finding.frames.front().first == finding.frames.back().last;
  return fmt::format("{}, frame{} {}", clip, single ? "" : "s", frames_text(finding.frames));
}

std::string variant_text(const Finding& finding) {
  return finding.variant().empty() ? "" : (finding.skin.empty() ? ", scene " : ", skin ") + finding.variant();
}

std::vector<std::string> other_clips(std::span<const Finding* const> group) {
  std::vector<std::string> others;
  for (const Finding* other : group.subspan(1)) {
    others.push_back(other->clip_index ? other->clip : "the rest pose");
  }
  return others;
}

std::string brief_text(std::span<const Finding* const> group, bool with_size) {
  const Finding& worst = *group.front();
  const std::string frame = with_size && worst.clip_index ? fmt::format(", frame {}", worst.worst_frame) : "";
  return fmt::format("{} ({}{}{}{}{})", worst.headline, worst.clip_index ? clip_text(worst) : "rest pose",
                     frame, told_variant_text(worst),
                     with_size && worst.displacement ? ", moving " + share_text(*worst.displacement) : "",
                     group.size() > 1 ? ", and " + counted(group.size() - 1, "more clip") : "");
}

std::string totals_text(const RunResult& run, std::string_view aside) {
  const Summary summary = summarise(run);
  std::size_t quiet = 0;
  for (const FileResult& file : run.files) {
    for (const Finding& finding : file.findings) quiet += finding.quiet ? 1 : 0;
  }
  std::vector<std::string> found;
  if (summary.errors > 0) found.push_back(counted(summary.errors, "error"));
  if (summary.warnings > 0) found.push_back(counted(summary.warnings, "warning"));
  if (summary.notes > quiet) found.push_back(counted(summary.notes - quiet, "note"));
  if (found.empty()) found.emplace_back(summary.baselined > 0 ? "no new findings" : "no findings");
  found.back() += aside;
  if (summary.baselined > 0) found.push_back(fmt::format("{} in the baseline", summary.baselined));
  if (summary.waived > 0) found.push_back(fmt::format("{} waived", summary.waived));

  const std::size_t linted = summary.files - summary.unreadable;
  std::string text;
  if (linted > 0 || summary.unreadable == 0) {
    text = fmt::format("{}, {}, {}: {}.", counted(linted, "file"), counted(summary.clips, "clip"),
                       counted(summary.frames, "frame"), join(found, ", "));
  }
  if (summary.unreadable > 0) {
    text += fmt::format("{}{} could not be linted.", text.empty() ? "" : " ",
                        counted(summary.unreadable, "file"));
  }
  std::vector<std::string> unread;
  unread.reserve(summary.unread.size());
  for (const auto& [kind, count] : summary.unread) {
    unread.push_back(printable(counted(count, kind + " file")));
  }
  if (!unread.empty()) text += fmt::format(" Not checked: {}.", listed(unread, unread.size()));
  return run.shard ? fmt::format("Shard {}/{}: {}", run.shard->index, run.shard->count, text) : text;
}

std::string summary_text(const RunResult& run, std::string_view aside) {
  std::string text = totals_text(run, aside);
  const Summary summary = summarise(run);
  for (const auto& [engine, tally] : summary.engines) {
    const std::vector<std::string> sources(tally.sources.begin(), tally.sources.end());
    text += fmt::format(
        "\nEngine{}: {}, from {}.",
        tally.files == summary.files - summary.unreadable ? "" : " of " + counted(tally.files, "file"),
        engine_title(engine), printable(listed(sources)));
  }
  for (const std::string& sentence : skipped_sentences(run)) text += '\n' + sentence;
  return text;
}

std::vector<std::string> notices_and_shortfall(const RunResult& run) {
  std::vector<std::string> notices = all_notices(run);
  if (const std::string problem = shortfall(run); !problem.empty()) add_missing(notices, {problem});
  return notices;
}

Location place_of(const FileResult& file, const Finding& finding) {
  Location at = finding.edit_at.file.empty() ? Location{file.path, file.repository_path, finding.line}
                                             : finding.edit_at;
  if (finding.keys_line > 0) at.line = finding.keys_line;
  return at;
}

std::string place_text(const FileResult& file, const Finding& finding) {
  const Location at = place_of(file, finding);
  return at.line > 0 ? fmt::format("{}:{}", at.file, at.line) : at.file;
}

}  // namespace riglint
