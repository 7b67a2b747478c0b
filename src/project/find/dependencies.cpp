#include "project/find/dependencies.hpp"

#include <algorithm>
#include <map>

#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "formats/scenes.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/clips/clip_files.hpp"
#include "project/config/godot_import.hpp"
#include "project/find/shown_paths.hpp"
#include "project/scenes/choose_scenes.hpp"

namespace riglint {
namespace {

/// Whether a file is more than a buffer, settings or a list of clips. One that is broken may be any of those.
bool is_whole_rig(const Path& file) try {
  Rig no_nodes;
  return has_rig_extension(file) || !load_clip_file(disk_files(), file, no_nodes);
} catch (const InputError&) {
  return false;
}

/// The named files that may be parts of rigs, by their real paths. A rig among the targets needs no search:
/// it is linted itself, and `link_clip_files` plays its clips. But a change to a scene reaches those that
/// instance it.
std::map<Path, Path> possible_parts(std::span<const Path> named, const std::set<Path>& targets,
                                    bool are_a_change, ThreadPool& pool) {
  std::vector<char> is_part(named.size());
  pool.for_each(named.size(), [&](std::size_t i) {
    std::error_code ignored;
    const bool may_be_instanced = are_a_change &&
                                  (is_scene_file(named[i]) || has_model_extension(named[i])) &&
                                  engine_project_of(disk_files(), named[i]);
    is_part[i] =
        static_cast<char>(!is_never_read(named[i]) && std::filesystem::is_regular_file(named[i], ignored) &&
                          (may_be_instanced || is_scene_part(named[i]) ||
                           !targets.contains(absolute_path(named[i])) || !is_whole_rig(named[i])));
  });
  std::map<Path, Path> parts;
  for (std::size_t i = 0; i < named.size(); ++i) {
    if (is_part[i] != 0) parts.emplace(real_path(named[i]), named[i]);
  }
  return parts;
}

/// A rig that depends on a file may lie anywhere in its project: the widest of its work tree, its
/// configuration's folder, its game's and, for the files of a change, the working folder. With none of them,
/// the search keeps to the file's own folder and to those above it, as far as the working folder.
std::map<Path, Target> possible_users(const std::map<Path, Path>& parts, bool are_a_change,
                                      ConfigFinder& configs) {
  const Path working_folder = absolute_path(".");
  std::set<std::pair<Path, bool>> searches;  // a folder, and whether to enter its subfolders
  for (const auto& [real, file] : parts) {
    Path folder = absolute_path(file).parent_path();
    const Config& config = *configs.for_file(file);
    std::set<Path> projects;  // each holds the file, so the first is the widest
    if (const std::optional<Path> work_tree = work_tree_of(folder)) projects.insert(*work_tree);
    if (!config.path.empty() && is_within(folder, config.folder)) projects.insert(config.folder);
    if (const std::optional<Path> game = engine_project_of(disk_files(), file)) projects.insert(*game);
    if (are_a_change && is_within(folder, working_folder)) projects.insert(working_folder);
    searches.emplace(projects.empty() ? folder : *projects.begin(), !projects.empty());
    while (projects.empty() && folder != working_folder && is_within(folder, working_folder)) {
      folder = folder.parent_path();
      searches.emplace(folder, false);
    }
  }
  std::map<Path, Target> found;
  for (const auto& [folder, enters_subfolders] : searches) {
    for (Target& target :
         find_files(std::vector{from_working_folder(folder)}, configs, true, enters_subfolders)) {
      const Path whole = absolute_path(target.path);
      if (!target.refusal) found.try_emplace(whole, std::move(target));
    }
  }
  return found;
}

/// The parts that a file depends on. If it does so only through linked clip files that no search finds, such
/// as excluded ones, it is narrowed to their clips.
std::vector<Path> parts_used_by(Target& user, const std::map<Path, Path>& parts,
                                const std::map<Path, Target>& found) {
  std::vector<Path> used;
  if (is_scene_part(user.path) || is_still_scene(disk_files(), user.path)) return used;
  const auto take = [&](const std::set<Path>& files) {
    const std::size_t before = used.size();
    for (const Path& file : files) {
      if (Path real = real_path(file); parts.contains(real)) used.push_back(std::move(real));
    }
    return used.size() > before;
  };
  std::set<Path> own = own_dependencies(user);
  own.erase(absolute_path(user.path));
  if (!user.config->path.empty()) own.insert(user.config->path);
  const bool is_changed_whole = take(own);
  try {
    for (const Path& clip_file : clip_files_for(user, {})) {
      if (found.contains(absolute_path(clip_file))) continue;  // it is a user in its own right
      std::set<Path> files;
      add_with_links(disk_files(), clip_file, files);
      if (take(files) && !is_changed_whole) user.only_clips_of.push_back(absolute_path(clip_file));
    }
  } catch (const InputError&) {
    return used;  // linting it says what is wrong with its table
  }
  return used;
}

}  // namespace

void add_with_links(const Files& files, const Path& file, std::set<Path>& found) {
  if (!found.insert(absolute_path(file)).second || (is_never_a_rig(file) && !is_scene_part(file))) return;
  if (has_model_extension(file)) {
    found.insert(absolute_path(godot_import_of(file)));
    if (const std::optional<Path> project = godot_defaults_for(files, file)) found.insert(*project);
  }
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
    for (const ClipFile& file : clip_files_to_read(target, options)) {
      add_with_links(*target.files, file.read_from, found);
    }
  } catch (const InputError&) {
    // Linting it says what is wrong with its table.
  }
  return found;
}

void name_dependents(std::vector<Target>& targets, std::span<const Path> named, bool are_a_change,
                     ConfigFinder& configs, ThreadPool& pool) {
  std::set<Path> present;
  for (const Target& target : targets) present.insert(absolute_path(target.path));
  std::map<Path, Path> parts = possible_parts(named, present, are_a_change, pool);
  for (const Path& clip : clips_in_subfolders(targets, named)) parts.emplace(real_path(clip), clip);
  if (parts.empty()) return;
  std::map<Path, Target> found = possible_users(parts, are_a_change, configs);
  // To ask a model for its links it must be parsed, and none links to a scene or to another model.
  const bool only_scenes_use_them = std::ranges::all_of(parts, [&](const auto& part) {
    const Path& file = part.second;
    return is_scene_file(file) || is_scene_part(file) ||
           (has_model_extension(file) && present.contains(absolute_path(file)));
  });
  std::vector<Target*> users;
  users.reserve(found.size());
  for (auto& [whole, target] : found) {
    if (!only_scenes_use_them || is_scene_file(whole)) users.push_back(&target);
  }
  std::vector<std::vector<Path>> used(users.size());
  pool.for_each(users.size(), [&](std::size_t i) {
    used[i] = parts_used_by(*users[i], parts, found);
    if (!used[i].empty() && !is_rig_file(disk_files(), users[i]->path)) used[i].clear();
  });

  std::set<Path> in_use;
  for (const std::vector<Path>& files : used) in_use.insert(files.begin(), files.end());
  // From here on a part is like a file in a folder, which is passed over unless it is damaged.
  for (Target& target : targets) {
    const bool is_part = !has_rig_extension(target.path) || is_scene_part(target.path);
    target.named = target.named && !(is_part && in_use.contains(real_path(target.path)));
  }
  for (std::size_t i = 0; i < users.size(); ++i) {
    if (!used[i].empty() && !present.contains(absolute_path(users[i]->path))) targets.push_back(*users[i]);
  }
  sort_by_path(targets);
}

}  // namespace riglint
