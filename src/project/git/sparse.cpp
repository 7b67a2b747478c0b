#include "project/git/sparse.hpp"
#include "project/config/godot_import.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "project/git/changed.hpp"
#include "project/git/renames.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

/// The files that git tracks and leaves off the disk, by name alone.
struct LeftOut {
  MemoryFiles files;
  std::set<Path> submodules;  // among them
};

LeftOut left_out_of(const Git& git) {
  LeftOut left_out;
  // Each is "LETTER MODE HASH STAGE\tNAME", and "S" is for skipped.
  for (const std::string& record : git.records({"ls-files", "-z", "-t", "--stage"})) {
    if (!record.starts_with('S')) continue;
    const Path path = absolute_path(git.folder() / path_from_utf8(record.substr(record.find('\t') + 1)));
    std::error_code ignored;
    if (is_never_a_rig(path) || std::filesystem::exists(path, ignored)) continue;
    left_out.files.add(path, "");
    if (record.starts_with("S 160000")) left_out.submodules.insert(path);
  }
  return left_out;
}

/// Those that `find_files` would find if they were there, by their real paths.
std::map<Path, Target> as_targets(const Files& left_out, std::span<const Path> paths, ConfigFinder& configs) {
  std::map<Path, Target> targets;
  for (const Path& path : paths) {
    const Path real = real_path(path);
    if (left_out.has(real)) {
      targets.try_emplace(real, Target{path, false, configs.for_file(path)});
      continue;
    }
    for (const Path& match : files_matching(left_out, real, "*")) {
      const Path file = (path / match.lexically_relative(real)).lexically_normal();
      const std::shared_ptr<const Config> config = configs.for_file(file);
      if (any_path_matches(config->exclude, config->relative(file))) continue;
      targets.try_emplace(match, Target{file, false, config});
    }
  }
  return targets;
}

}  // namespace

std::vector<Target> changed_but_left_out(const Git& git, std::span<const Path> paths,
                                         std::span<const Path> changed, ConfigFinder& configs,
                                         const LintOptions& options, bool finds_configs, ThreadPool& pool) {
  if (std::ranges::none_of(changed, may_affect_rigs)) return {};
  const LeftOut left_out = left_out_of(git);
  const std::set<Path> changes(changed.begin(), changed.end());
  // Opening the rigs for their links is slow, and a partial clone must fetch them. So a changed buffer is
  // named itself, and import settings count whether or not their project is checked out.
  std::optional<RevisionFiles> head;
  const auto in_head = [&]() -> const Files& {
    return head ? *head : head.emplace(git, git.merge_base("HEAD"));
  };
  const bool is_buffer_at_hand = std::ranges::any_of(
      changed, [&](const Path& file) { return extension_of(file) == ".bin" && !left_out.files.has(file); });
  const auto links_to_a_change = [&](const Path& file) {
    return is_buffer_at_hand && extension_of(file) == ".gltf" &&
           std::ranges::any_of(files_named_by(in_head(), file),
                               [&](const Path& link) { return changes.contains(absolute_path(link)); });
  };
  std::vector<Target> affected;
  std::vector<Target> undecided;
  for (auto& [real, target] : as_targets(left_out.files, paths, configs)) {
    const bool is_art = may_be_rig(real) || extension_of(real) == ".bin" ||
                        left_out.submodules.contains(real) || !unread_animation_kind(real).empty();
    const std::optional<Path> settings = import_settings_of(real, Engine::unity);
    if (is_art && (changes.contains(real) || changes.contains(godot_import_of(real)) ||
                   (settings && changes.contains(*settings)) || links_to_a_change(real))) {
      affected.push_back(std::move(target));
    } else if (may_be_rig(real)) {
      undecided.push_back(std::move(target));
    }
  }
  keep_affected(undecided, changed, options, finds_configs, pool);
  std::ranges::move(undecided, std::back_inserter(affected));

  std::erase_if(affected, [&](const Target& target) {
    return extension_of(target.path) == ".json" && !is_rig_file(in_head(), target.path);
  });
  for (Target& target : affected) {
    if (!unread_animation_kind(target.path).empty()) continue;
    target.refusal.emplace(ErrorCode::unreadable, std::string(outside_sparse_checkout));
  }
  return affected;
}

}  // namespace riglint
