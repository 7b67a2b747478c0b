#include "project/seen_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "lint/selection.hpp"
#include "project/prepare.hpp"
#include "support/text.hpp"

namespace riglint {

BaselineEntry baseline_entry(const Finding& finding, const std::string& file, const std::string& clip_file) {
  BaselineEntry entry{.file = file,
                      .check = finding.check,
                      .kind = finding.kind,
                      .cause_type = finding.cause_type,
                      .cause_path = valid_utf8(finding.cause_path),
                      .severity = finding.severity,
                      .value = finding.value,
                      .unit = finding.unit,
                      .fingerprint = finding.fingerprint,
                      .clip_file = clip_file};
  if (finding.clip_index) {
    entry.clip = valid_utf8(clip_file.empty() ? finding.clip : finding.clip_source.name);
  }
  if (clip_file.empty()) return entry;
  entry.fingerprint = finding.fingerprint.substr(0, finding.fingerprint.find('-'));
  if (const int before = finding.clip_source.namesakes_before; before > 0) {
    entry.fingerprint += fmt::format("-{}", before + 1);
  }
  return entry;
}

SeenFile::SeenFile(const FileResult& file, const Target& target, const BaselineScope& scope)
    : path_(path_from_root(target.path, scope.root)),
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
    clips_.emplace(clip_file->second, clip.source.file.empty() ? clip.name : clip.source.name);
    names_in_rig_.insert(clip.name);
    // Some run only for a scene, which an empty rig is not.
    for (const CheckResult& ran : clip.checks) {
      if (ran.status != Status::skipped) checks_.insert(ran.check);
    }
  }
  for (const Path& clip_file : target.stands_for) stands_for_.insert(path_from_root(clip_file, scope.root));
}

BaselineEntry SeenFile::entry_for(const Finding& finding) const {
  BaselineEntry entry = baseline_entry(finding, path_, clip_files_.at(finding.clip_source.file));
  entry.skin = skin_;
  return entry;
}

bool SeenFile::could_show(const BaselineEntry& entry) const {
  return checks_.contains(entry.check) && (usual_frames_ || !entry.clip) &&
         (every_clip_ || !entry.clip || clips_.contains({entry.clip_file, *entry.clip})) &&
         (skin_ == every_skin || skin_ == entry.skin);
}

BaselineEntry SeenFile::entry_named(const Finding& finding, const std::string& file,
                                    const std::string& clip) const {
  BaselineEntry entry = entry_for(finding);
  entry.file = file;
  entry.clip = clip;
  entry.clip_file.clear();
  return entry;
}

void SeenFile::adopt(const Finding& finding, BaselineEntry old, EntryMap& entries) const {
  if (old.file == path_) entries.erase(old.identity());
  BaselineEntry entry = entry_for(finding);
  entry.severity = old.severity;
  entry.value = old.value;
  entry.measure = old.measure;
  entry.skin = std::move(old.skin);
  entries.emplace(entry.identity(), entry);
}

std::string SeenFile::adopt_by_plain_name(const EntryIdentity& identity, std::vector<const Finding*> rivals,
                                          EntryMap& entries) const {
  const BaselineEntry old = entries.at(identity);
  // A baseline of a whole folder also has an entry for the clip file alone, which tells whose fault it was.
  const auto misfit = [&](const Finding* finding) {
    const std::string& clip_file = clip_files_.at(finding->clip_source.file);
    const double size = magnitude(old.unit, old.value);
    return std::pair(!entries.contains(entry_named(*finding, clip_file, *old.clip).identity()),
                     std::round(100 * std::abs(magnitude(*finding) - size) / std::max(size, 1e-12)));
  };
  std::ranges::stable_sort(
      rivals, {}, [&](const Finding* finding) { return std::pair(misfit(finding), finding->clip_index); });
  std::vector<std::string> files;
  for (const Finding* finding : rivals) {
    if (misfit(finding) == misfit(rivals.front())) files.push_back(finding->clip_source.file);
  }
  adopt(*rivals.front(), old, entries);
  if (files.size() == 1) return "";
  return fmt::format(
      "the baseline has {} from {} in {}, and does not say in which of {}; it was taken for the first",
      old.check, old.cause_path, *old.clip, listed(files, 8));
}

std::vector<std::string> SeenFile::adopt_old_entries(const FileResult& file, EntryMap& entries) const {
  const auto for_each_unknown = [&](const auto& visit) {
    for (const Finding& finding : file.findings) {
      if (finding.quiet || finding.clip_source.file.empty()) continue;
      if (!entries.contains(entry_for(finding).identity())) visit(finding, finding.clip_source);
    }
  };
  const auto is_old = [&](const BaselineEntry& wanted) {
    const auto found = entries.find(wanted.identity());
    return found != entries.end() && found->second.is_from_first_release();
  };
  // "Scene (Jump)" says whose it is.
  for_each_unknown([&](const Finding& finding, const ClipSource& source) {
    const bool has_plain_name = finding.clip == source.name;
    if (has_plain_name && names_in_rig_.contains(name_with_file(source))) return;
    const BaselineEntry wanted = has_plain_name ? entry_named(finding, path_, name_with_file(source))
                                                : baseline_entry(finding, path_, "");
    if (is_old(wanted)) adopt(finding, entries.at(wanted.identity()), entries);
  });
  // "Scene" was the rig's own clip if it has one, or else that of the file that came first at the time.
  std::map<EntryIdentity, std::vector<const Finding*>> rivals;
  for_each_unknown([&](const Finding& finding, const ClipSource& source) {
    const BaselineEntry wanted = entry_named(finding, path_, source.name);
    if (is_old(wanted) && !clips_.contains({"", source.name}) &&
        (every_clip_ || finding.clip == source.name)) {
      rivals[wanted.identity()].push_back(&finding);
    }
  });
  std::vector<std::string> notices;
  for (const auto& [identity, findings] : rivals) {
    if (std::string notice = adopt_by_plain_name(identity, findings, entries); !notice.empty()) {
      notices.push_back(std::move(notice));
    }
  }
  // What was known of the clip file alone stays known on its mesh.
  for_each_unknown([&](const Finding& finding, const ClipSource& source) {
    const BaselineEntry wanted = entry_named(finding, clip_files_.at(source.file), source.name);
    if (stands_for_.contains(wanted.file) && is_old(wanted)) {
      adopt(finding, entries.at(wanted.identity()), entries);
    }
  });
  return notices;
}

}  // namespace riglint
