#include "project/find/dependencies.hpp"

#include <algorithm>
#include <map>

#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/clips/clip_files.hpp"
#include "project/find/shown_paths.hpp"

namespace riglint {
namespace {

/// Where a rig may lie that depends on a file: anywhere in its project. With none, that is not known, and the
/// search keeps to the file's own folder and to those above it, as far as the working folder.
void add_possible_users(const Path& file, ConfigFinder& configs, std::set<Path>& searched,
                        std::map<Path, Target>& found) {
  const auto search = [&](const Path& folder, bool enters_subfolders) {
    if (!searched.insert(folder).second) return;
    for (Target& target :
         find_files(std::vector{from_working_folder(folder)}, configs, true, enters_subfolders)) {
      const Path whole = absolute_path(target.path);
      if (!target.refusal) found.try_emplace(whole, std::move(target));
    }
  };
  Path folder = absolute_path(file).parent_path();
  const Config& config = *configs.for_file(file);
  if (const std::optional<Path> work_tree = work_tree_of(folder)) return search(*work_tree, true);
  if (!config.path.empty() && is_within(folder, config.folder)) return search(config.folder, true);
  const Path working_folder = absolute_path(".");
  for (search(folder, false); folder != working_folder && is_within(folder, working_folder);) {
    search(folder = folder.parent_path(), false);
  }
}

}  // namespace

void add_with_links(const Files& files, const Path& file, std::set<Path>& found) {
  if (!found.insert(absolute_path(file)).second || is_never_a_rig(file)) return;
  for (const Path& linked : files_named_by(files, file)) add_with_links(files, linked, found);
}

std::set<Path> own_dependencies(const Target& target) {
  std::set<Path> found;
  add_with_links(*target.files, target.file_to_read(), found);
  if (const auto& engines = target.config->engines) {
    const Path& model = target.old_path ? *target.old_path : target.path;
    if (const auto settings = import_settings_of(model, engines->for_project_of(target.path).engine)) {
      found.insert(absolute_path(*settings));
    }
  }
  return found;
}

std::set<Path> dependencies_of(const Target& target, const LintOptions& options) {
  std::set<Path> found = own_dependencies(target);
  if (const FoundMesh mesh = mesh_for(target, options); !mesh.path.empty()) {
    Target of_mesh = target;
    of_mesh.read_from = of_mesh.old_path = mesh.read_from;
    found.merge(own_dependencies(of_mesh));
  }
  try {
    for (const ClipFile& file : clip_files_to_read(target, options))
      add_with_links(*target.files, file.read_from, found);
  } catch (const InputError&) {
    // Linting it says what is wrong with its table.
  }
  return found;
}

void name_dependents(std::vector<Target>& targets, std::span<const Path> named, ConfigFinder& configs,
                     ThreadPool& pool) {
  std::set<Path> parts;
  std::set<Path> searched;
  std::map<Path, Target> users;
  for (const Path& file : named) {
    std::error_code ignored;
    if (is_never_read(file) || !std::filesystem::is_regular_file(file, ignored) ||
        is_rig_file(disk_files(), file))
      continue;
    parts.insert(real_path(file));
    add_possible_users(file, configs, searched, users);
  }
  std::vector<Target*> candidates;
  for (auto& [whole, target] : users) candidates.push_back(&target);
  std::vector<std::vector<Path>> used(candidates.size());
  pool.for_each(candidates.size(), [&](std::size_t i) {
    const Target& target = *candidates[i];
    std::set<Path> files = own_dependencies(target);
    files.erase(absolute_path(target.path));
    if (!target.config->path.empty()) files.insert(target.config->path);
    for (const Path& file : files) {
      if (Path real = real_path(file); parts.contains(real)) used[i].push_back(std::move(real));
    }
    if (!used[i].empty() && !is_rig_file(disk_files(), target.path)) used[i].clear();
  });

  std::set<Path> replaced;
  std::set<Path> present;
  for (const Target& target : targets) present.insert(absolute_path(target.path));
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    replaced.insert(used[i].begin(), used[i].end());
    if (!used[i].empty() && !present.contains(absolute_path(candidates[i]->path)))
      targets.push_back(*candidates[i]);
  }
  if (replaced.empty()) return;
  std::erase_if(targets, [&](const Target& target) { return replaced.contains(real_path(target.path)); });
  sort_by_path(targets);
}

}  // namespace riglint
