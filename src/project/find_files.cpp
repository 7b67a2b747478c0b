#include "project/find_files.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "formats/foreign.hpp"
#include "support/error.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

namespace fs = std::filesystem;

/// A file or folder that no search enters.
bool is_passed_over(const Path& name) {
  return path_text(name).starts_with('.') || name == "node_modules" || name == "__MACOSX";
}

/// Walks folders in name order. It follows links, but enters no folder twice, so a loop of them ends.
class Walk {
 public:
  std::function<bool(const Path&)> wants_folder = [](const Path&) { return true; };
  std::function<void(const Path&)> on_file;
  std::function<void(const Path&, const std::error_code&)> on_error = [](const Path&,
                                                                         const std::error_code&) {};

  void enter(const Path& folder) {
    std::error_code error;
    const Path real = fs::canonical(folder.empty() ? "." : folder, error);
    if (!error && !entered_.insert(real).second) return;
    std::vector<fs::directory_entry> entries;
    if (!error) {
      for (fs::directory_iterator at(real, error), end; !error && at != end; at.increment(error)) {
        entries.push_back(*at);
      }
    }
    if (error) on_error(folder, error);
    // Real folders first, so that a file is named by its own path and not through a link.
    std::ranges::sort(entries, {}, [&](const fs::directory_entry& entry) {
      return std::pair(entry.is_symlink(error), entry.path());
    });
    for (const fs::directory_entry& entry : entries) {
      const Path path = folder / entry.path().filename();
      if (is_passed_over(path.filename())) continue;
      if (path.extension() == ".tmp" && !entry.is_directory(error)) {
        continue;  // such as another shard's draft
      }
      if (entry.is_directory(error)) {
        if (wants_folder(path)) enter(path);
      } else if (entry.is_regular_file(error) || has_model_extension(path)) {
        on_file(path);
      }
    }
  }

 private:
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

}  // namespace

std::vector<Target> find_files(std::span<const Path> paths, ConfigFinder& configs, bool skip_non_rigs) {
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
  walk.wants_folder = [&](const Path& folder) { return !is_excluded(folder); };
  walk.on_file = [&](const Path& file) {
    if (!is_excluded(file)) add(file, false);
  };
  walk.on_error = [&](const Path& folder, const std::error_code& error) {
    add(folder.empty() ? "." : folder, true).unreadable_because =
        "the folder cannot be listed: " + error.message();
  };
  for (const Path& path : paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      walk.enter(tidied(path));
    } else if (!skip_non_rigs || !is_excluded(path)) {
      add(tidied(path), !skip_non_rigs || !fs::exists(path, ignored));
    }
  }
  std::vector<Target> targets;
  targets.reserve(found.size());
  for (auto& [whole, target] : found) targets.push_back(std::move(target));
  std::ranges::sort(targets, {}, [](const Target& target) { return path_text(target.path); });
  return targets;
}

std::vector<Path> files_matching(const Files& files, const Path& folder, std::string_view pattern,
                                 std::size_t most) {
  // Start the walk as deep as the pattern is literal.
  const std::string_view literal = pattern.substr(0, pattern.find_first_of("*?"));
  const std::size_t slash = literal.rfind('/');
  const Path start =
      slash == std::string::npos
          ? folder
          : (folder / path_from_utf8(literal.substr(0, slash)).relative_path()).lexically_normal();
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

std::optional<Path> work_tree_of(const Path& path) {
  std::error_code ignored;
  for (Path folder = absolute_path(path);; folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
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
