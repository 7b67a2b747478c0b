#include "project/clips/clip_families.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "formats/foreign.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/find/mesh_users.hpp"

namespace riglint {
namespace {

bool is_fbx_file(const Path& file) { return extension_of(file) == ".fbx"; }

/// A quick test, which reads no model.
std::vector<Path> meshes_named_by(const Target& target, const LintOptions& options) {
  std::vector<Path> meshes;
  if (!is_fbx_file(target.path) || !looks_for_mesh(target, options)) return meshes;
  for (const FoundMesh& mesh : target.config->meshes->meshes_named_by(target.path, *target.config)) {
    meshes.push_back(absolute_path(mesh.path));
  }
  return meshes;
}

/// The targets that are FBX, and every other such file in their projects, by absolute path.
std::map<Path, Target> fbx_files_round(const std::vector<Target>& targets, ConfigFinder& configs) {
  std::map<Path, Target> files;
  std::vector<const Target*> starts;
  for (const Target& target : targets) {
    if (!is_fbx_file(target.path) || !target.config->meshes || target.refusal) continue;
    files.emplace(absolute_path(target.path), target);
    starts.push_back(&target);
  }
  for (const Target& target : files_round(starts, configs)) {
    if (is_fbx_file(target.path)) files.emplace(absolute_path(target.path), target);
  }
  return files;
}

}  // namespace

Path family_mesh_of(const Target& target, const LintOptions& options) {
  if (!is_fbx_file(target.path) || !looks_for_mesh(target, options)) return {};
  Path mesh = target.config->meshes->stated_mesh(target.path, *target.config).path;
  return is_fbx_file(mesh) ? mesh : Path();
}

std::vector<ClipFamily> find_families(std::vector<Target>& targets, ConfigFinder& configs,
                                      const LintOptions& options, ThreadPool& pool) {
  const std::map<Path, Target> files = fbx_files_round(targets, configs);
  std::set<Path> chosen;
  std::set<Path> heads;  // the meshes that may have a family in the run
  for (const Target& target : targets) {
    chosen.insert(absolute_path(target.path));
    const std::vector<Path> named = meshes_named_by(target, options);
    heads.insert(named.begin(), named.end());
  }
  heads.insert(chosen.begin(), chosen.end());
  std::vector<const Target*> listed_files;
  for (const auto& [whole, target] : files) {
    const auto is_head = [&](const Path& mesh) { return heads.contains(mesh); };
    if (std::ranges::any_of(meshes_named_by(target, options), is_head)) listed_files.push_back(&target);
  }
  std::vector<Path> meshes(listed_files.size());
  pool.for_each(meshes.size(), [&](std::size_t i) { meshes[i] = family_mesh_of(*listed_files[i], options); });
  std::map<Path, std::vector<const Target*>> by_mesh;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    if (!meshes[i].empty()) by_mesh[absolute_path(meshes[i])].push_back(listed_files[i]);
  }

  std::vector<ClipFamily> families;
  for (const auto& [whole, clip_files] : by_mesh) {
    // A mesh that the configuration excludes is left alone, and one that is itself a clip file heads no
    // family.
    const auto mesh = files.find(whole);
    if (mesh == files.end() || !family_mesh_of(mesh->second, options).empty()) continue;
    const bool has_mesh = chosen.contains(whole);
    ClipFamily family{{{mesh->second, has_mesh}}};
    for (const Target* clip_file : clip_files) {
      const bool is_in_run = chosen.contains(absolute_path(clip_file->path));
      if (has_mesh && !is_in_run) targets.push_back(*clip_file);
      family.members.push_back({*clip_file, has_mesh || is_in_run});
    }
    if (std::ranges::any_of(family.members, &ClipFamily::Member::is_chosen)) {
      families.push_back(std::move(family));
    }
  }
  if (!families.empty()) sort_by_path(targets);
  return families;
}

}  // namespace riglint
