#include "compare/diff_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace riglint {

FileStatus status_of(const FileDiff& file) {
  const RigDifference& difference = file.difference;
  const FindingDifferences& findings = difference.findings;
  if (file.error) return difference.are_related ? FileStatus::not_compared : FileStatus::unrelated;
  if (!file.old_path) return FileStatus::added;
  if (!file.new_path) return FileStatus::removed;
  if (!difference.are_related) return FileStatus::unrelated;
  if (differs(difference) || difference.mesh.changed() || !difference.nodes.reparented.empty() ||
      !findings.added.empty() || !findings.worse.empty() || !findings.mended.empty()) {
    return FileStatus::changed;
  }
  const bool lacks_rest_pose =
      difference.rest_pose_counts && difference.rest_pose.status == ClipStatus::not_compared;
  return lacks_rest_pose ||
                 std::ranges::count(difference.clips, ClipStatus::not_compared, &ClipDifference::status) > 0
             ? FileStatus::not_compared
             : FileStatus::same;
}

std::string_view file_status_name(FileStatus status) {
  constexpr std::string_view names[] = {"same", "changed", "added", "removed", "unrelated", "not-compared"};
  return names[static_cast<std::size_t>(status)];
}

std::vector<std::string> problems_of(const DiffRun& run) {
  std::vector<std::string> problems;
  // By pattern; empty once any file has had a use for it.
  std::map<std::string_view, std::string_view> unused;
  for (const FileDiff& file : run.files) {
    if (file.error) problems.push_back(file.error->message);
    const auto note = [&](const ClipDifference& clip, std::string_view name) {
      if (clip.status != ClipStatus::not_compared) return;
      problems.push_back(fmt::format("{}: {} could not be compared: {}", file.path(), name, clip.reason));
    };
    for (const ClipDifference& clip : file.difference.clips) note(clip, clip.name);
    if (file.difference.rest_pose_counts) note(file.difference.rest_pose, "the rest pose");
    for (const SettingUse& use : file.clip_uses) {
      if (!unused.contains(use.place) || use.unused.empty()) unused[use.place] = use.unused;
    }
  }
  for (const auto& [place, why] : unused) {
    if (!why.empty()) problems.push_back(fmt::format("{}: {}", place, why));
  }
  return problems;
}

bool differs(const DiffRun& run) {
  return std::ranges::any_of(run.files, [](const FileDiff& file) {
    return !file.error && (!file.old_path || !file.new_path || differs(file.difference));
  });
}

}  // namespace riglint
