#include "project/config/engine_finder.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <set>
#include <system_error>

#include "formats/foreign.hpp"
#include "project/config/unity_meta.hpp"
#include "project/find/shown_paths.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string as_shown(const Path& file) { return path_as_shown(from_working_folder(file)); }

/// The first by name. Hidden ones are a file manager's or an editor's.
std::optional<Path> unreal_project_in(const Path& folder) {
  std::set<Path> projects;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::error_code ignored;
    if (extension_of(at->path()) == ".uproject" && !path_text(at->path().filename()).starts_with('.') &&
        at->is_regular_file(ignored)) {
      projects.insert(at->path());
    }
  }
  return projects.empty() ? std::nullopt : std::optional(*projects.begin());
}

std::optional<FoundEngine> project_in(const Path& folder) {
  if (const auto file = unreal_project_in(folder)) return FoundEngine{Engine::unreal, as_shown(*file)};
  for (const auto& [engine, name] : {std::pair(Engine::unity, "ProjectSettings/ProjectVersion.txt"),
                                     std::pair(Engine::godot, "project.godot")}) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(folder / name, ignored)) {
      return FoundEngine{engine, as_shown(folder / name)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Path> import_settings_of(const Path& model, Engine engine) {
  return engine == Engine::unity && has_model_extension(model) ? std::optional(unity_meta_of(model))
                                                               : std::nullopt;
}

FoundEngine by_import_settings(const Files& files, const Path& model, FoundEngine engine) {
  const std::optional<Path> meta = import_settings_of(absolute_path(model), engine.engine);
  // A model that Unity has not imported yet has no `.meta`, and will be Generic.
  if (!meta || !files.has(*meta)) return engine;
  try {
    if (read_unity_meta(files, model).is_humanoid) return {Engine::unity_humanoid, as_shown(*meta)};
  } catch (const InputError& error) {
    engine.error = valid_utf8(fmt::format("its import settings, {}: {}", as_shown(*meta), error.what()));
  }
  return engine;
}

FoundEngine EngineFinder::for_project_of(const Path& file) {
  const std::scoped_lock lock(mutex_);
  return for_folder(absolute_path(file).parent_path());
}

FoundEngine EngineFinder::for_folder(const Path& folder) {
  if (const auto known = by_folder_.find(folder); known != by_folder_.end()) return known->second;
  std::optional<FoundEngine> found = project_in(folder);
  if (found) found->folder = folder;
  if (!found && folder.has_relative_path()) found = for_folder(folder.parent_path());
  return by_folder_[folder] = found.value_or(FoundEngine{});
}

}  // namespace riglint
