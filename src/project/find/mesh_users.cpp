#include "project/find/mesh_users.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "formats/foreign.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/find/shown_paths.hpp"

namespace riglint {

std::vector<std::size_t> played_on_any(std::span<const Path> files, std::span<const Target> targets,
                                       const LintOptions& options, ThreadPool& pool) {
  if (targets.empty() || !targets.front().config->meshes) return {};
  const MeshFinder::Users users(*targets.front().config->meshes, files);
  std::vector<char> is_played(targets.size());
  pool.for_each(targets.size(), [&](std::size_t i) {
    const Target& target = targets[i];
    is_played[i] = static_cast<char>(users.may_include(target.path, *target.config) &&
                                     users.include(target.path, mesh_for(target, options)));
  });
  std::vector<std::size_t> played;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (is_played[i] != 0) played.push_back(i);
  }
  return played;
}

std::vector<Target> files_round(std::span<const Target* const> models, ConfigFinder& configs) {
  std::set<std::pair<Path, bool>> searches;  // a folder, and whether to enter its subfolders
  for (const Target* model : models) {
    const Path project = project_folder_of(model->path, *model->config);
    searches.emplace(project.empty() ? absolute_path(model->path).parent_path() : project, !project.empty());
  }
  std::vector<Target> found;
  for (const auto& [folder, enters_subfolders] : searches) {
    std::ranges::move(find_files(std::vector{from_working_folder(folder)}, configs, true, enters_subfolders),
                      std::back_inserter(found));
  }
  return found;
}

void add_mesh_users(std::vector<Target>& targets, ConfigFinder& configs, const LintOptions& options,
                    ThreadPool& pool) {
  std::vector<Path> models;
  std::vector<const Target*> starts;
  std::set<Path> seen;
  for (const Target& target : targets) {
    seen.insert(absolute_path(target.path));
    if (!has_model_extension(target.path) || !target.config->meshes) continue;
    models.push_back(target.path);
    starts.push_back(&target);
  }
  std::vector<Target> others;
  for (Target& target : files_round(starts, configs)) {
    if (!target.refusal && seen.insert(absolute_path(target.path)).second) {
      others.push_back(std::move(target));
    }
  }
  for (const std::size_t i : played_on_any(models, others, options, pool)) targets.push_back(others[i]);
  sort_by_path(targets);
}

}  // namespace riglint
