#include "project/find/find_files.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "formats/foreign.hpp"
#include "formats/scenes.hpp"
#include "project/git/named_repository.hpp"
#include "support/error.hpp"
#include "support/glob.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

namespace fs = std::filesystem;

/// A file or folder that no search enters.
bool is_passed_over(const Path& name) {
  const std::string text = path_text(name);
  return text.starts_with('.') || text == "node_modules" || text == "__MACOSX";
}

/// Walks folders in name order. It follows links, but enters no folder twice, so a loop of them ends.
class Walk {
 public:
  std::function<bool(const Path&)> wants_folder = [](const Path&) { return true; };
  std::function<bool(const Path&)> wants_name = [](const Path&) { return true; };  // of a file
  std::function<void(const Path&)> on_file;
  std::function<void(const Path&)> on_empty_folder = [](const Path&) {};
  std::function<void(const Path&, const std::error_code&)> on_error = [](const Path&,
                                                                         const std::error_code&) {};

  void enter(const Path& folder) {
    std::error_code error;
    const Path real = fs::canonical(folder.empty() ? "." : folder, error);
    if (!error && !entered_.insert(real).second) return;
    struct Found {
      bool is_link;
      Path name;
      bool is_folder;
    };
    std::vector<Found> found;
    bool is_empty = !error;
    if (!error) {
      for (fs::directory_iterator at(real, error), end; !error && at != end; at.increment(error)) {
        is_empty = false;
        std::error_code ignored;
        Path name = at->path().filename();
        const bool is_folder = at->is_directory(ignored);
        if ((is_folder || is_wanted(name, at->is_regular_file(ignored))) && !is_passed_over(name)) {
          found.push_back({at->is_symlink(ignored), std::move(name), is_folder});
        }
      }
    }
    if (error) {
      on_error(folder, error);
    } else if (is_empty) {
      on_empty_folder(folder);
    }
    // Real folders first, so that a file is named by its own path and not through a link.
    std::ranges::sort(found, {}, [](const Found& each) { return std::tie(each.is_link, each.name); });
    for (const Found& each : found) {
      const Path path = folder / each.name;
      if (!each.is_folder) {
        on_file(path);
      } else if (wants_folder(path)) {
        enter(path);
      }
    }
  }

 private:
  /// A .tmp file may be another shard's draft.
  [[nodiscard]] bool is_wanted(const Path& name, bool is_regular) const {
    return wants_name(name) && name.extension() != ".tmp" && (is_regular || has_rig_extension(name));
  }

  std::set<Path> entered_;
};

/// Without "./", but otherwise as typed: ".." may go through a link.
Path tidied(const Path& path) {
  Path out;
  for (const Path& part : path) {
    if (part != "." && !part.empty()) out /= part;
  }
  return out;
}

/// Its `.git` is a file that points among the modules of another repository, and not at a linked work tree.
bool is_submodule(const Path& work_tree) {
  try {
    const Path git_folder = path_from_utf8(read_file(work_tree / ".git", 4096));
    return git_folder.parent_path().filename() != "worktrees" &&
           std::find(git_folder.begin(), git_folder.end(), "modules") != git_folder.end();
  } catch (const InputError&) {
    return false;
  }
}

/// Whether git leaves this empty folder in place of a submodule.
bool is_absent_submodule(const Path& folder) try {
  std::error_code ignored;
  const std::optional<Path> root = work_tree_of(folder);
  if (!root || !fs::is_directory(folder, ignored) || !fs::is_empty(folder, ignored)) return false;
  const auto squeezed = [](std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '"'; });
    return text + '\n';
  };
  return squeezed(read_file(*root / ".gitmodules"))
             .find(squeezed("\npath=" + path_text(absolute_path(folder).lexically_relative(*root)))) !=
         std::string::npos;
} catch (const InputError&) {
  return false;
}

void refuse_if_absent(const Path& folder, Target& target) {
  if (!is_absent_submodule(folder)) return;
  target.is_in_absent_submodule = true;
  target.refusal.emplace(
      ErrorCode::unreadable,
      fmt::format("the submodule {} is not checked out, so no rig in it was linted; run `git submodule "
                  "update --init --recursive`, or exclude it in riglint.toml",
                  path_text(folder)));
}

}  // namespace

std::vector<Target> find_files(std::span<const Path> paths, ConfigFinder& configs, bool skip_non_rigs,
                               bool enters_subfolders) {
  std::map<Path, Target> found;  // by absolute path
  const auto is_excluded = [&](const Path& path) {
    const Config& config = *configs.for_file(path);
    return !config.exclude.empty() && any_path_matches(config.exclude, config.relative(path));
  };
  const auto add = [&](const Path& path, bool named) -> Target& {
    Target& target =
        found.try_emplace(absolute_path(path), Target{path, named, configs.for_file(path)}).first->second;
    target.named |= named;
    return target;
  };
  Walk walk;
  walk.wants_folder = [&](const Path& folder) {
    return enters_subfolders && !is_excluded(folder) && !is_engine_cache(folder);
  };
  walk.wants_name = [](const Path& name) { return !is_never_a_rig(name); };
  walk.on_empty_folder = [&](const Path& folder) {
    const bool is_named = std::ranges::count(paths, folder, tidied) > 0;
    if (is_absent_submodule(folder)) refuse_if_absent(folder, add(folder, is_named));
  };
  walk.on_file = [&](const Path& file) {
    if (!is_excluded(file)) add(file, false);
  };
  walk.on_error = [&](const Path& folder, const std::error_code& error) {
    add(folder.empty() ? "." : folder, true)
        .refusal.emplace(ErrorCode::unreadable, "the folder cannot be listed: " + error.message());
  };
  for (const Path& path : paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      walk.enter(tidied(path));
    } else if (!skip_non_rigs || !is_excluded(path)) {
      Path there = tidied(path);
      Target& target = add(there, !skip_non_rigs || !fs::exists(path, ignored));
      while (there.has_relative_path() && !fs::exists(there, ignored)) there = there.parent_path();
      if (there != target.path) refuse_if_absent(there, target);
    }
  }
  std::vector<Target> targets;
  targets.reserve(found.size());
  for (auto& [whole, target] : found) targets.push_back(std::move(target));
  sort_by_path(targets);
  return targets;
}

void sort_by_path(std::vector<Target>& targets) {
  std::ranges::sort(targets, {}, [](const Target& target) { return path_text(target.path); });
}

std::vector<std::string> take_absent_submodules(std::vector<Target>& targets) {
  std::vector<std::string> notices;
  std::erase_if(targets, [&](const Target& target) {
    if (!target.is_in_absent_submodule || target.named) return false;
    notices.push_back(valid_utf8(target.refusal->what()));
    return true;
  });
  return notices;
}

std::vector<Path> files_matching(const Files& files, const Path& folder, std::string_view pattern,
                                 std::size_t most) {
  // Start the walk as deep as the pattern is literal.
  const std::string_view literal = pattern.substr(0, pattern.find_first_of("*?"));
  const std::size_t slash = literal.rfind('/');
  const Path start =
      slash == std::string::npos
          ? folder
          : as_on_disk(
                (folder / path_from_utf8(literal.substr(0, slash)).relative_path()).lexically_normal());
  std::vector<Path> found;
  Walk walk;
  walk.wants_folder = [&](const Path&) { return found.size() < most; };
  walk.on_file = [&](const Path& file) {
    if (found.size() < most && path_matches(pattern, path_text(file.lexically_relative(folder)))) {
      found.push_back(file);
    }
  };
  if (const std::optional<std::vector<Path>> paths = files.paths()) {
    for (const Path& file : *paths) {
      const Path below = file.lexically_relative(absolute_path(start));
      if (std::none_of(below.begin(), below.end(), is_passed_over)) walk.on_file(start / below);
    }
  } else {
    walk.enter(start);
  }
  std::sort(found.begin(), found.end());
  return found;
}

Path real_path(const Path& path) {
  std::error_code error;
  const Path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return absolute_path(error ? path : real);
}

bool is_within(const Path& path, const Path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::optional<Path> work_tree_of(const Path& path) {
  std::error_code ignored;
  const std::optional<NamedRepository>& named = named_repository();
  for (Path folder = absolute_path(path);; folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
    if (named && fs::equivalent(folder, named->work_tree, ignored)) return folder;
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

std::string repository_path(const Path& file, const Config& config) {
  const Path whole = absolute_path(file);
  std::optional<Path> root = work_tree_of(whole.parent_path());
  // CI systems know a submodule's files by their paths in the repository that holds it.
  while (root && root->has_relative_path() && is_submodule(*root)) {
    std::optional<Path> outer = work_tree_of(root->parent_path());
    if (!outer) break;
    root = std::move(outer);
  }
  if (!root) root = config.path.empty() ? absolute_path(".") : config.folder;
  return valid_utf8(path_text(whole.lexically_proximate(*root)));
}

}  // namespace riglint
