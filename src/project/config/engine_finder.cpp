#include "project/config/engine_finder.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <set>
#include <sstream>
#include <system_error>

#include "formats/foreign.hpp"
#include "project/shown_paths.hpp"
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

bool says_humanoid(const std::string& meta) {
  std::istringstream lines(meta);
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
    if (line == "animationType:3") return true;
  }
  return false;
}

/// A model that Unity has not imported yet has no `.meta`, and will be Generic.
FoundEngine by_import_settings(Path meta, FoundEngine unity) {
  meta += ".meta";
  std::error_code ignored;
  if (!std::filesystem::exists(std::filesystem::symlink_status(meta, ignored))) return unity;
  try {
    const std::string bytes = read_file(meta);
    refuse_lfs_pointer(bytes);
    if (says_humanoid(decode_text(bytes))) return {Engine::unity_humanoid, as_shown(meta)};
  } catch (const InputError& error) {
    unity.notice = valid_utf8(fmt::format(
        "the rig was not checked as a Humanoid, since {} cannot be read: {}", as_shown(meta), error.what()));
  }
  return unity;
}

}  // namespace

FoundEngine EngineFinder::for_file(const Path& file) {
  const Path whole = absolute_path(file);
  const std::scoped_lock lock(mutex_);
  FoundEngine found = for_folder(whole.parent_path());
  if (found.engine != Engine::unity || !has_model_extension(whole)) return found;
  if (const auto known = by_unity_model_.find(whole); known != by_unity_model_.end()) return known->second;
  return by_unity_model_[whole] = by_import_settings(whole, std::move(found));
}

FoundEngine EngineFinder::for_folder(const Path& folder) {
  if (const auto known = by_folder_.find(folder); known != by_folder_.end()) return known->second;
  std::optional<FoundEngine> found = project_in(folder);
  if (!found && folder.has_relative_path()) found = for_folder(folder.parent_path());
  return by_folder_[folder] = found.value_or(FoundEngine{});
}

}  // namespace riglint
