#include "report/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "report/entries.hpp"
#include "report/wording.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

using Kind = Annotation::Kind;

/// `identity` is what must stay the same for a CI system to know the remark again.
Annotation remark(Kind kind, const std::string& path, std::string_view identity, std::string_view text) {
  const std::string_view rule = kind == Kind::not_linted      ? not_linted_rule
                                : kind == Kind::not_simulated ? "not-simulated"
                                : kind == Kind::skipped       ? "skipped"
                                                              : "notice";
  return {.kind = kind,
          .severity = kind == Kind::not_linted ? Severity::error : Severity::note,
          .rule = std::string(rule),
          .path = path,
          .text = {printable(text)},
          .fingerprint = hex_hash_of(fmt::format("{}\n{}\n{}", rule, path, identity))};
}

Annotation finding_annotation(const FileResult& file, std::span<const Finding* const> group) {
  const Finding& worst = *group.front();
  std::vector<std::string> text = finding_lines(worst);
  const std::vector<std::string> others = other_clips(group);
  if (!others.empty()) text.insert(text.end() - 1, printable("Also in: " + listed(others, 8) + "."));
  Annotation out{Kind::finding,           worst.severity,  worst.check,       file.repository_path,
                 std::max(worst.line, 1), std::move(text), worst.fingerprint, &worst};
  if (const ClipSource& source = worst.clip_source; !source.file.empty()) {
    out.text.insert(out.text.end() - 1, printable("Played on " + file.repository_path + "."));
    out.fingerprint = hex_hash_of(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", out.path,
                                              source.repository_path, source.name, source.namesakes_before,
                                              worst.check, worst.kind, worst.cause_type, worst.cause_path));
  }
  point_at_other_file(worst, out);
  return out;
}

void annotate_entries(const FileResult& file, std::vector<Annotation>& out) {
  for (const ReportEntry& entry : entries_of(file.findings)) {
    if (entry.head.front()->quiet) continue;
    std::vector<std::string>& text = out.emplace_back(finding_annotation(file, entry.head)).text;
    out.back().severity = entry.severity;
    std::vector<std::string> causes;
    causes.reserve(entry.below.size());
    for (const CauseFindings& below : entry.below) causes.push_back(below.front()->cause);
    if (!causes.empty()) {
      text.push_back(
          printable("More causes lie below it, and may follow from it: " + listed(causes, 8) + "."));
    }
  }
}

void annotate_skipped_checks(const FileResult& file, std::vector<Annotation>& out) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::string>> clips;
  for (const ClipResult& clip : file.clips) {
    for (const CheckResult& check : clip.checks) {
      if (!check.reason.empty()) clips[{check.check, check.reason}].push_back(clip.name);
    }
  }
  for (const auto& [why, names] : clips) {
    out.push_back(remark(Kind::skipped, file.repository_path, fmt::format("{} {}", why.first, why.second),
                         fmt::format("Skipped {} in {}: {}.", why.first, listed(names), why.second)));
  }
}

void annotate_file(const FileResult& file, bool fold_clips, std::vector<Annotation>& out) {
  const std::string& path = file.repository_path;
  if (file.error) {
    out.push_back(
        remark(Kind::not_linted, path, file.error->code, "Could not be linted: " + file.error->message));
  }
  if (fold_clips) {
    annotate_entries(file, out);
  } else {
    for (const Finding& finding : file.findings) {
      if (!finding.quiet) out.push_back(finding_annotation(file, std::array{&finding}));
    }
  }
  if (!file.unsimulated.empty()) {
    out.push_back(remark(Kind::not_simulated, path, "", "Not simulated: " + join(file.unsimulated, "; ")));
  }
  for (const std::string& notice : file.notices) out.push_back(remark(Kind::notice, path, notice, notice));
  annotate_skipped_checks(file, out);
}

}  // namespace

std::vector<Annotation> annotations_of(const RunResult& run, bool fold_clips) {
  std::vector<Annotation> out;
  const std::string problem = shortfall(run);
  if (!problem.empty()) out.push_back(remark(Kind::not_linted, "", problem, problem));
  for (const FileResult& file : run.files) annotate_file(file, fold_clips, out);
  for (const std::string& notice : all_notices(run)) {
    if (notice != problem) out.push_back(remark(Kind::notice, "", notice, notice));
  }
  std::ranges::stable_sort(out, {}, [](const Annotation& a) {
    return std::tuple(-static_cast<int>(a.severity), a.kind,
                      a.finding != nullptr ? rank_of(*a.finding).second : 0);
  });
  // Files of two repositories can share a path, and CI systems drop a repeated fingerprint.
  std::map<std::string, int> counts;
  for (Annotation& annotation : out) {
    if (const int count = ++counts[annotation.fingerprint]; count > 1) {
      annotation.fingerprint += fmt::format(":{}", count);
    }
  }
  return out;
}

void point_at_other_file(const Finding& finding, Annotation& annotation) {
  const bool is_borrowed = !finding.clip_source.file.empty();
  if (!is_borrowed && finding.edit_at.file.empty()) return;
  // A borrowed clip answers for its findings, wherever their cause is.
  const bool is_in_clip_file = is_borrowed && finding.edit_at.file != finding.clip_source.file;
  annotation.path = is_in_clip_file ? finding.clip_source.repository_path : finding.edit_at.repository_path;
  annotation.line = is_in_clip_file ? 1 : std::max(finding.edit_at.line, 1);
}

std::vector<std::string> finding_lines(const Finding& finding) {
  std::vector<std::string> lines{
      fmt::format("{}{}: {}.", when_text(finding), variant_text(finding), finding.message())};
  if (!finding.affected.empty()) lines.push_back(fmt::format("Also on: {}.", listed(finding.affected)));
  lines.push_back(fmt::format("Fix: {}.", finding.all_fixes()));
  for (std::string& line : lines) line = printable(line);
  return lines;
}

}  // namespace riglint
