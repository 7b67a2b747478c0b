#include "lint/result.hpp"

#include <algorithm>
#include <map>

namespace riglint {

std::string_view status_name(Status status) {
  return status == Status::passed ? "passed" : status == Status::failed ? "failed" : "skipped";
}

Summary summarise(const RunResult& run) {
  Summary summary{.files = run.files.size()};
  for (const FileResult& file : run.files) {
    summary.unreadable += file.error ? 1 : 0;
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
  if (run.shard) return run.notices;  // a table may well apply to another shard's file
  // Shorter first, so that line 9 comes before line 10.
  std::map<std::pair<std::size_t, std::string_view>, std::string_view> unused;
  for (const FileResult& file : run.files) {
    for (const EntryUse& use : file.entry_uses) {
      std::string_view& message = unused.try_emplace({use.place.size(), use.place}, use.unused).first->second;
      if (use.unused.empty()) message = "";
    }
  }
  std::vector<std::string> notices = run.notices;
  for (const auto& [place, message] : unused) {
    if (!message.empty()) notices.push_back(std::string(place.second) + ": " + std::string(message));
  }
  return notices;
}

std::string shortfall(const RunResult& run) {
  if (run.files.empty() && !run.shard) return run.error_if_empty;
  for (const std::string& notice : all_notices(run)) {
    if (notice.starts_with("--clip ")) return notice;
  }
  return "";
}

bool has_failing_finding(const RunResult& run) {
  return std::ranges::any_of(run.files, [](const FileResult& file) {
    return file.fail_on && std::ranges::any_of(file.findings, [&](const Finding& finding) {
             return finding.severity >= *file.fail_on;
           });
  });
}

}  // namespace riglint
