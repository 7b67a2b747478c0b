#include "lint/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "support/text.hpp"

namespace riglint {
namespace {

/// The entries that applied to no file. A shard has none, since one may well apply to another shard's file.
std::vector<SettingUse> unused_entries(const RunResult& run) {
  if (run.shard) return {};
  // Shorter first, so that line 9 comes before line 10.
  std::map<std::pair<std::size_t, std::string_view>, const SettingUse*> by_place;
  for (const FileResult& file : run.files) {
    for (const SettingUse& use : file.setting_uses) {
      const SettingUse*& kept = by_place[{use.place.size(), use.place}];
      if (kept == nullptr || use.unused.empty() ||
          (use.required && !kept->required && !kept->unused.empty())) {
        kept = &use;
      }
    }
  }
  std::vector<SettingUse> unused;
  for (const auto& [place, use] : by_place) {
    if (!use->unused.empty()) unused.push_back(*use);
  }
  return unused;
}

std::string notice_of(const SettingUse& use) { return use.place + ": " + use.unused; }

}  // namespace

std::string_view status_name(Status status) {
  return status == Status::passed ? "passed" : status == Status::failed ? "failed" : "skipped";
}

std::string value_text(std::string_view unit, double value) {
  if (unit == "degrees") return fmt::format("{:.1f}°", value);
  if (unit == "ratio") return "×" + rounded(value);
  if (unit == "share") return rounded(100 * value) + "%";
  return unit == "length" ? rounded(value) : fmt::format("{} {}", rounded(value), unit);
}

Summary summarise(const RunResult& run) {
  Summary summary{.files = run.files.size()};
  for (const UnreadFile& file : run.unread) ++summary.unread[file.kind];
  for (const FileResult& file : run.files) {
    summary.unreadable += file.error ? 1 : 0;
    if (file.engine.engine != Engine::none) {
      ++summary.engines[file.engine.engine].files;
      summary.engines[file.engine.engine].sources.insert(file.engine.source);
    }
    summary.clips += file.clips.size();
    summary.waived += file.waived.size();
    summary.baselined += file.baselined.size();
    for (const ClipResult& clip : file.clips) summary.frames += clip.frames;
    for (const Finding& finding : file.findings) {
      ++(finding.severity == Severity::error     ? summary.errors
         : finding.severity == Severity::warning ? summary.warnings
                                                 : summary.notes);
    }
  }
  return summary;
}

std::vector<std::string> all_notices(const RunResult& run) {
  std::vector<std::string> notices = run.notices;
  for (const SettingUse& use : unused_entries(run)) notices.push_back(notice_of(use));
  return notices;
}

std::string shortfall(const RunResult& run) {
  if (run.files.empty() && !run.shard) return run.error_if_empty;
  for (const SettingUse& use : unused_entries(run)) {
    if (use.required) return notice_of(use);
  }
  return "";
}

std::vector<std::size_t> worst_files_first(const RunResult& run) {
  std::vector<std::tuple<int, double, std::size_t>> ranks;
  for (const FileResult& file : run.files) {
    std::pair<int, double> worst{file.error ? 4 : 0, 0};
    for (const Finding& finding : file.findings) {
      if (finding.quiet) continue;
      // Past a hundred times, a limit is only there to pass over rounding noise.
      const double limit = magnitude(finding.unit, finding.limit);
      const double excess = limit > 0 ? std::min(100.0, magnitude(finding) / limit) : 1;
      worst = std::max(worst, {1 + static_cast<int>(finding.severity), std::round(100 * excess)});
    }
    ranks.emplace_back(-worst.first, -worst.second, ranks.size());
  }
  std::ranges::sort(ranks);
  std::vector<std::size_t> order;
  order.reserve(ranks.size());
  for (const auto& rank : ranks) order.push_back(std::get<2>(rank));
  return order;
}

bool has_failing_finding(const RunResult& run) {
  return std::ranges::any_of(run.files, [](const FileResult& file) {
    return file.fail_on && std::ranges::any_of(file.findings, [&](const Finding& finding) {
             return finding.severity >= *file.fail_on;
           });
  });
}

}  // namespace riglint
