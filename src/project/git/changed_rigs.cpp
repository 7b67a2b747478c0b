#include "project/git/changed_rigs.hpp"

#include <algorithm>
#include <map>

#include "formats/load.hpp"
#include "formats/scenes.hpp"
#include "project/find/dependencies.hpp"
#include "project/find/unchecked.hpp"
#include "project/git/changed.hpp"
#include "project/git/sparse.hpp"
#include "project/scenes/lint_scene.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

/// Today's files that git has not ruled out. One that is named may be ignored by git.
std::vector<Target> candidates(std::span<const Path> paths, ConfigFinder& configs,
                               const OldVersions& old_versions, const LintOptions& options,
                               ThreadPool& pool) {
  std::vector<Path> changed = old_versions.changed_files();
  // Today's configuration applies to both versions.
  std::erase_if(changed, [](const Path& file) { return file.filename() == config_file_name; });
  std::vector<Target> all = find_files(paths, configs, false);
  name_dependents(all, paths, true, configs, pool);
  std::vector<Target> named;
  std::vector<Target> found;
  for (Target& target : all) {
    (target.named ? named : found).push_back(std::move(target));
  }
  keep_affected(found, changed, options, false, pool, &old_versions);
  for (const Git& git : old_versions.work_trees()) {
    std::ranges::move(changed_but_left_out(git, paths, changed, configs, options, false, pool),
                      std::back_inserter(found));
  }
  for (Target& target : named) {
    std::error_code ignored;
    // A name that neither the disk nor the revision has is a slip, and stays to be reported.
    if (std::filesystem::exists(target.path, ignored) || old_versions.deleted_under(target.path).empty()) {
      found.push_back(std::move(target));
    }
  }
  return found;
}

std::vector<Target> deleted_rigs(std::span<const Path> paths, ConfigFinder& configs,
                                 const OldVersions& old_versions) {
  std::vector<Target> deleted;
  for (const Path& path : paths) {
    for (const Path& file : old_versions.deleted_under(path)) {
      const std::shared_ptr<const Config> config = configs.for_file(file);
      if (is_scene_part(file)) continue;
      if (file == path ||
          (!any_path_matches(config->exclude, config->relative(file)) && old_versions.was_rig(file))) {
        deleted.push_back({file, file == path, config});
      }
    }
  }
  return deleted;
}

/// Nothing where there is no change, or no rig.
std::optional<VersionPair> pair_for(const Target& target, bool is_deleted, const OldVersions& old_versions,
                                    const LintOptions& options) {
  if (target.refusal) return VersionPair{.after = FileVersion{target, path_text(target.path)}};
  const bool is_rig = !is_deleted && (target.named || is_rig_file(disk_files(), target.path));
  if (!is_rig && !is_deleted && !(may_be_rig(target.path) && old_versions.was_rig(target.path))) {
    return std::nullopt;
  }
  VersionPair pair;
  if (is_rig) pair.after = {target, path_text(target.path)};
  if (std::optional<OldVersion> old = old_versions.of(target, options)) {
    const Path stored = old->target.file_to_read();
    if (!old->differs && real_path(stored) == real_path(target.path)) return std::nullopt;
    if (!target.named && is_still_scene(*old->target.files, stored) &&
        (is_deleted || is_still_scene(disk_files(), target.path))) {
      return std::nullopt;
    }
    old->target.named = is_deleted && target.named;  // else it may have become a rig only now
    pair.before = {std::move(old->target), old_versions.name() + ':' + path_text(stored)};
  } else if (!target.named && is_still_scene(disk_files(), target.path)) {
    return std::nullopt;
  }
  return pair;
}

}  // namespace

ChangedRigs changed_rigs(std::span<const Path> paths, ConfigFinder& configs, const OldVersions& old_versions,
                         const LintOptions& options, ThreadPool& pool) {
  std::vector<Target> targets = candidates(paths, configs, old_versions, options, pool);
  RunResult unread;
  take_unread_files(targets, unread, true);
  join_scenes(targets, configs);
  const std::size_t first_deleted = targets.size();
  std::ranges::move(deleted_rigs(paths, configs, old_versions), std::back_inserter(targets));
  std::vector<std::optional<VersionPair>> found(targets.size());
  pool.for_each(targets.size(), [&](std::size_t i) {
    found[i] = pair_for(targets[i], i >= first_deleted, old_versions, options);
  });

  std::map<Path, VersionPair> by_path;  // the paths given may overlap
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (std::optional<VersionPair>& pair = found[i]) {
      by_path.emplace(absolute_path(targets[i].path), std::move(*pair));
    }
  }
  std::vector<VersionPair> pairs;
  pairs.reserve(by_path.size());
  for (auto& [path, pair] : by_path) pairs.push_back(std::move(pair));
  return {std::move(pairs), std::move(unread.notices)};
}

}  // namespace riglint
