#include "project/git/changed.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/foreign.hpp"

#include "formats/scenes.hpp"
#include "project/clips/clip_files.hpp"
#include "project/find/dependencies.hpp"
#include "project/find/mesh_users.hpp"
#include "project/git/git.hpp"
#include "project/git/sparse.hpp"
#include "project/prepare.hpp"
#include "support/error.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

bool is_missing(const Path& path) {
  std::error_code ignored;
  return !std::filesystem::exists(path, ignored);
}

class Changes {
 public:
  explicit Changes(std::span<const Path> changed) {
    for (const Path& path : changed) {
      if (!may_affect_rigs(path)) continue;
      std::error_code ignored;
      has_folder_ = has_folder_ || std::filesystem::is_directory(path, ignored);
      names_.insert(paths_.insert(real_path(path)).first->filename());
    }
  }

  [[nodiscard]] bool are_none() const { return paths_.empty(); }

  /// A changed folder, such as a submodule, stands for all that is in it.
  [[nodiscard]] bool include(const Path& file) const {
    for (Path path = real_path(file); path.has_relative_path(); path = path.parent_path()) {
      if (paths_.contains(path)) return true;
    }
    return false;
  }

  [[nodiscard]] bool include_any(const std::set<Path>& files) const {
    return std::ranges::any_of(files, [&](const Path& file) { return include_optional(file); });
  }

  [[nodiscard]] bool reach(const Path& clip_file) const {
    std::set<Path> files;
    add_with_links(disk_files(), clip_file, files);
    return include_any(files);
  }

  /// The target's configuration changed, or a nearer one was deleted.
  [[nodiscard]] bool reconfigure(const Target& target, bool finds_configs) const {
    const Config& config = *target.config;
    if (!config.path.empty() && include(config.path)) return true;

    for (Path folder = absolute_path(target.path);
         finds_configs && folder != config.folder && folder.has_relative_path();) {
      folder = folder.parent_path();
      if (include_optional(folder / config_file_name)) return true;
    }
    return false;
  }

  /// For one `clips_from` pattern of a configuration in `folder`. Deleted files count.
  [[nodiscard]] bool reach_clips(const Path& folder, const std::string& pattern) const {
    if (pattern.find_first_of("*?") == std::string::npos) return reach(folder / path_from_utf8(pattern));
    const Path real = real_path(folder);
    const auto was_a_match = [&](const Path& path) {
      return path_matches(pattern, path_text(path.lexically_relative(real))) && is_missing(path);
    };
    return std::ranges::any_of(paths_, was_a_match) ||
           std::ranges::any_of(files_matching(disk_files(), folder, pattern),
                               [&](const Path& file) { return reach(file); });
  }

 private:
  /// For a file that may not be there. Resolving a path is slow, and a missing file is no link to another
  /// name.
  [[nodiscard]] bool include_optional(const Path& file) const {
    return (has_folder_ || names_.contains(file.filename()) || !is_missing(file)) && include(file);
  }

  std::set<Path> paths_;
  std::set<Path> names_;
  bool has_folder_ = false;
};

/// For each target, whether a file that it takes clips from changed. Each pattern is looked up once.
std::vector<char> with_changed_clips(std::span<const Target> targets, const Changes& changes,
                                     const LintOptions& options) {
  std::vector<char> affected(targets.size(),
                             static_cast<char>(std::ranges::any_of(
                                 options.clips_from, [&](const Path& file) { return changes.reach(file); })));
  if (!options.clips_from.empty()) return affected;
  std::map<std::pair<const Config*, std::string>, bool> known;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    for (const std::string& pattern : settings_for(targets[i], options).clips_from) {
      const auto [at, is_new] = known.try_emplace({targets[i].config.get(), pattern});
      if (is_new) at->second = changes.reach_clips(targets[i].config->folder, pattern);
      if (at->second) affected[i] = 1;
    }
  }
  return affected;
}

/// A scene names files by their ids. Once a file or its id is gone, only the old version can say who used it.
std::set<Path> scenes_that_lost_a_file(std::span<const Target> targets, std::span<const Path> changed,
                                       const OldVersions& old_versions, ThreadPool& pool) {
  const auto may_lose_an_id = [&](const Path& file) {
    const std::string extension = extension_of(file);
    if (is_missing(file)) return may_affect_rigs(file);
    return (extension == ".meta" || extension == ".import") && !old_versions.links_of(file).empty();
  };
  if (std::ranges::none_of(changed, may_lose_an_id)) return {};
  const Changes changes(changed);
  std::vector<char> has_lost(targets.size());
  pool.for_each(targets.size(), [&](std::size_t i) {
    const Path& scene = targets[i].path;
    has_lost[i] = static_cast<char>(is_scene_file(scene) && !is_still_scene(disk_files(), scene) &&
                                    changes.include_any(old_versions.links_of(scene)));
  });
  std::set<Path> scenes;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (has_lost[i] != 0) scenes.insert(targets[i].path);
  }
  return scenes;
}

}  // namespace

bool may_affect_rigs(const Path& changed) {
  std::error_code ignored;
  return !is_never_read(changed) || std::filesystem::is_directory(changed, ignored);
}

std::vector<Path> changed_files(std::span<const Path> paths, const std::string& ref) {
  std::vector<Path> changed;
  for (const Path& work_tree : work_trees_of(paths, "--changed", ref)) {
    std::ranges::move(changed_since(work_tree, ref, paths), std::back_inserter(changed));
  }
  return changed;
}

std::vector<Target> changed_targets(std::span<const Path> paths, const std::string& ref, bool skip_non_rigs,
                                    ConfigFinder& configs, const LintOptions& options, bool finds_configs,
                                    ThreadPool& pool) {
  const std::vector<Path> changed = changed_files(paths, ref);
  // Most of a game's commits change no art, and git has just walked the whole tree to say so.
  std::vector<Target> targets =
      find_files(paths, configs, skip_non_rigs, std::ranges::any_of(changed, may_affect_rigs));
  name_dependents(targets, paths, true, configs, pool);
  std::optional<OldVersions> old_versions;
  if (std::ranges::any_of(targets, is_scene_file, &Target::path)) {
    old_versions.emplace(paths, "--changed", ref);
  }
  keep_affected(targets, changed, options, finds_configs, pool, old_versions ? &*old_versions : nullptr);
  for (const Path& work_tree : work_trees_of(paths, "--changed", ref)) {
    Git git(work_tree, "--changed");
    git.allow_fetching();  // only its content tells a JSON rig from other data
    std::ranges::move(changed_but_left_out(git, paths, changed, configs, options, finds_configs, pool),
                      std::back_inserter(targets));
  }
  sort_by_path(targets);
  return targets;
}

void keep_affected(std::vector<Target>& targets, std::span<const Path> changed, const LintOptions& options,
                   bool finds_configs, ThreadPool& pool, const OldVersions* old_versions) {
  const Changes changes(changed);
  std::vector<char> keep = with_changed_clips(targets, changes, options);
  const std::set<Path> bereft = old_versions != nullptr
                                    ? scenes_that_lost_a_file(targets, changed, *old_versions, pool)
                                    : std::set<Path>();
  pool.for_each(targets.size(), [&](std::size_t i) {
    const Target& target = targets[i];
    if (target.is_in_absent_submodule) {
      keep[i] = changes.include(target.path) ? 1 : 0;
    } else if (target.named && is_missing(target.path)) {
      // It was deleted, or else it is a slip that must be reported.
      keep[i] =
          changes.include(target.path) || std::ranges::count(changed, real_path(target.path)) > 0 ? 0 : 1;
    } else if (is_scene_part(target.path) || is_still_scene(disk_files(), target.path)) {
      keep[i] = changes.include_any({target.path}) ? 1 : 0;  // no other file can bring it to life
    } else if (target.refusal || bereft.contains(target.path) ||
               (keep[i] == 0 && !changes.are_none() &&
                (changes.reconfigure(target, finds_configs) ||
                 changes.include_any(own_dependencies(target))))) {
      keep[i] = 1;
    }
  });
  std::vector<Path> altered(changed.begin(), changed.end());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (keep[i] != 0) altered.push_back(targets[i].path);
  }
  if (std::ranges::count(keep, 0) > 0) {
    for (const std::size_t i : played_on_any(altered, targets, options, pool)) keep[i] = 1;
  }
  std::vector<Target> kept;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (keep[i] != 0) kept.push_back(std::move(targets[i]));
  }
  targets = std::move(kept);
}

}  // namespace riglint
