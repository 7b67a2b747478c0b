#include "report/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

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
  return {Kind::finding,           worst.severity,  worst.check,       file.repository_path,
          std::max(worst.line, 1), std::move(text), worst.fingerprint, &worst};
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
  for (const std::vector<const Finding*>& group : group_by_cause(file.findings)) {
    if (group.front()->quiet) continue;
    const std::size_t step = fold_clips ? group.size() : 1;
    for (std::size_t i = 0; i < group.size(); i += step) {
      out.push_back(finding_annotation(file, std::span(group).subspan(i, step)));
    }
  }
  if (!file.unsimulated.empty()) {
    out.push_back(remark(Kind::not_simulated, path, "", "Not simulated: " + join(file.unsimulated, "; ")));
  }
  for (const std::string& notice : file.notices) out.push_back(remark(Kind::notice, path, notice, notice));
  annotate_skipped_checks(file, out);
}

/// How far past its limit a finding is, so that degrees, ratios and lengths compare. In steps of 1%, so that
/// noise does not decide the order.
double steps_past_limit(const Finding* finding) {
  if (finding == nullptr) return 0;
  const double limit = magnitude(finding->unit, finding->limit);
  return std::round(100 * std::log(magnitude(*finding) / (limit > 0 ? limit : 1) + 1e-300));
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
    return std::tuple(-static_cast<int>(a.severity), a.kind, -steps_past_limit(a.finding));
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

std::vector<std::string> finding_lines(const Finding& finding) {
  const std::string skin = finding.skin.empty() ? "" : ", skin " + finding.skin;
  std::vector<std::string> lines{fmt::format("{}{}: {}.", when_text(finding), skin, finding.message)};
  if (!finding.affected.empty()) lines.push_back(fmt::format("Also on: {}.", listed(finding.affected)));
  lines.push_back(fmt::format("Fix: {}.", finding.fix));
  for (std::string& line : lines) line = printable(line);
  return lines;
}

}  // namespace riglint
