#include "project/find/unchecked.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "project/find/shown_paths.hpp"
#include "project/git/old_versions.hpp"
#include "project/scenes/choose_scenes.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// By its two ends alone, since a project may have thousands of data files.
bool looks_like_whole_json(const File& file) {
  constexpr std::size_t end_bytes = 256;
  std::string ends = file.read(0, end_bytes);
  if (file.size() > end_bytes) ends += file.read(file.size() - end_bytes);
  const bool has_content = ends.find_first_of("\"0123456789") != std::string::npos;
  const std::size_t first = ends.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  const char last = has_content ? ends[ends.find_last_not_of(" \t\r\n")] : '\0';
  return has_content && ((ends[first] == '{' && last == '}') || (ends[first] == '[' && last == ']'));
}

bool may_be_lost_rig(const Target& target) try {
  return !target.named && !target.refusal && extension_of(target.path) == ".json" &&
         !looks_like_whole_json(target.files->open(target.path)) && !is_rig_file(*target.files, target.path);
} catch (const InputError&) {
  return false;  // linting it says why it cannot be read
}

void refuse_as_lost(Target& target, std::string_view when) {
  target.refusal.emplace(
      ErrorCode::malformed,
      fmt::format("it was a rig {}, and is now empty or damaged; restore it, or delete it", when));
}

}  // namespace

void refuse_lost_rigs(std::span<Target> targets, std::vector<std::string> refs,
                      const std::function<bool(const Target&)>& is_in_baseline) {
  std::map<Path, std::vector<Target*>> by_work_tree;
  for (Target& target : targets) {
    if (!may_be_lost_rig(target)) continue;
    if (is_in_baseline(target)) {
      refuse_as_lost(target, "when the baseline was written");
    } else if (const std::optional<Path> work_tree = work_tree_of(target.path)) {
      by_work_tree[*work_tree].push_back(&target);
    }
  }
  if (std::ranges::count(refs, "HEAD") == 0) refs.emplace_back("HEAD");
  for (const auto& [work_tree, suspects] : by_work_tree) {
    for (const std::string& ref : refs) {
      try {
        const OldVersions old(std::vector{work_tree}, "", ref);
        for (Target* target : suspects) {
          if (!target->refusal && old.was_rig(target->path)) refuse_as_lost(*target, "at " + old.name());
        }
      } catch (const InputError&) {
        // A plain run needs neither git nor a commit, and a flag checks its own revision.
        continue;
      }
    }
  }
}

void take_unread_files(std::vector<Target>& targets, RunResult& run, bool are_a_change) {
  std::map<std::string, std::vector<std::string>> by_kind;
  const auto add = [&](const Path& file, const std::string& kind) {
    run.unread.push_back({path_as_shown(file), kind});
    by_kind[kind].push_back(run.unread.back().path);
  };
  for (const Path& clip : take_scene_parts(targets)) add(clip, extension_of(clip));
  std::erase_if(targets, [&](const Target& target) {
    const std::string kind = target.named || target.refusal ? "" : unread_animation_kind(target.path);
    if (!kind.empty()) add(target.path, kind);
    return !kind.empty();
  });
  std::ranges::sort(run.unread, {}, &UnreadFile::path);
  for (const auto& [kind, paths] : by_kind) {
    const std::string files = counted(paths.size(), kind + " file");
    run.notices.push_back(
        fmt::format("{} not checked ({}). {} {}. To pass over such files, exclude them in riglint.toml",
                    files, listed(paths, are_a_change ? paths.size() : 2),
                    paths.size() == 1 ? "It is" : "Each is", unread_kind_text(kind)));
  }
}

}  // namespace riglint
