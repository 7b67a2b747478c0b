#include "project/known/coverage.hpp"

#include <fmt/format.h>

#include "lint/selection.hpp"
#include "project/find/shown_paths.hpp"
#include "project/prepare.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {

EntryMap by_identity(const std::vector<BaselineEntry>& entries) {
  EntryMap map;
  for (const BaselineEntry& entry : entries) map.emplace(entry.identity(), entry);
  return map;
}

BaselineEntry baseline_entry(const Finding& finding, const std::string& file, const std::string& clip_file) {
  BaselineEntry entry{.file = file,
                      .check = finding.check,
                      .kind = finding.kind,
                      .cause_type = finding.cause_type,
                      .cause_path = valid_utf8(finding.cause_path),
                      .severity = finding.severity,
                      .value = largest_value(finding),
                      .unit = finding.unit,
                      .fingerprint = finding.fingerprint,
                      .clip_file = clip_file,
                      .displacement = finding.displacement,
                      .scene = finding.is_known_by_variant ? valid_utf8(finding.scene + finding.skin) : ""};
  if (finding.clip_index) {
    entry.clip = valid_utf8(clip_file.empty() ? finding.clip : finding.clip_source.name);
  }
  if (!finding.lasting_path.empty()) {
    entry.cause_path = valid_utf8(finding.lasting_path);
    if (finding.clip_index && clip_file.empty()) entry.clip = valid_utf8(finding.lasting_clip);
  }
  if (clip_file.empty()) return entry;
  entry.fingerprint = finding.fingerprint.substr(0, finding.fingerprint.find('-'));
  if (const int before = finding.clip_source.namesakes_before; before > 0) {
    entry.fingerprint += fmt::format("-{}", before + 1);
  }
  return entry;
}

FileCoverage::FileCoverage(const FileResult& file, const Target& target, const BaselineScope& scope)
    : root_(scope.root),
      path_(path_from_root(target.path, scope.root)),
      every_clip_(scope.options.clips.empty() && scope.options.clips_from.empty() &&
                  target.only_clips_of.empty()),
      usual_frames_(!scope.options.settings.fps),
      clip_files_{{"", ""}} {
  const RigSettings settings = settings_for(target, scope.options);
  skin_ = settings.skin.value_or("");
  for (const ActiveCheck& active : active_checks(Rig(), settings)) checks_.emplace(active.check->id);
  for (const ClipResult& clip : file.clips) {
    const auto [clip_file, is_new] = clip_files_.try_emplace(clip.source.file);
    if (is_new) clip_file->second = path_from_root(path_from_utf8(clip.source.file), scope.root);
    clips_.emplace(composed(clip_file->second),
                   composed(clip.source.file.empty() ? clip.name : clip.source.name));
    // Some run only for a scene, which an empty rig is not.
    for (const CheckResult& ran : clip.checks) {
      if (ran.status != Status::skipped) checks_.insert(ran.check);
    }
  }
  for (const Path& clip_file : target.stands_for) stands_for_.insert(path_from_root(clip_file, scope.root));
}

BaselineEntry FileCoverage::entry_for(const Finding& finding) const {
  const auto from_root = [&](const std::string& file) { return path_from_root(path_from_utf8(file), root_); };
  const std::string& clip_file = finding.clip_source.file;
  BaselineEntry entry = finding.home.file.empty()
                            ? baseline_entry(finding, path_, clip_files_.at(clip_file))
                            : baseline_entry(finding, from_root(finding.home.file),
                                             clip_file.empty() ? "" : from_root(clip_file));
  entry.skin = skin_;
  return entry;
}

bool FileCoverage::could_show(const BaselineEntry& entry) const {
  return checks_.contains(entry.check) && (usual_frames_ || !entry.clip) &&
         (every_clip_ || !entry.clip ||
          clips_.contains({composed(entry.clip_file), composed(*entry.clip)})) &&
         (skin_.empty() || skin_ == every_skin || same_name(skin_, entry.skin));
}

std::map<std::size_t, FileCoverage> coverage_of(const RunResult& run, const BaselineScope& scope) {
  std::map<std::string, const Target*> targets;
  for (const Target& target : scope.targets) targets[path_as_shown(target.path)] = &target;
  std::map<std::size_t, FileCoverage> seen;
  for (std::size_t i = 0; i < run.files.size(); ++i) {
    const auto target = targets.find(run.files[i].path);
    if (!run.files[i].error && target != targets.end()) {
      seen.try_emplace(i, run.files[i], *target->second, scope);
    }
  }
  return seen;
}

}  // namespace riglint
