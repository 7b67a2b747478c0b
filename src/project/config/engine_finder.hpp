// A rig lies inside its game's project, and each engine marks its project's folder with a file. So a studio
// need not say which engine it uses.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "simulate/engine.hpp"
#include "support/file_source.hpp"

namespace riglint {

struct FoundEngine {
  Engine engine = Engine::none;
  std::string source;  // the file or the flag that says so, as it is shown
  std::string error;   // what could not be read, and might have said otherwise
  Path folder;         // the project's, as `EngineFinder` gives it
};

/// Looks for projects on disk, even for a rig that is read from a git revision. It looks at each folder once,
/// and threads can share it.
class EngineFinder {
 public:
  /// By the nearest project at or above the file's folder.
  FoundEngine for_project_of(const Path& file);

 private:
  FoundEngine for_folder(const Path& folder);

  std::mutex mutex_;
  std::map<Path, FoundEngine> by_folder_;
};

/// Where the engine keeps a model's import settings, if it does. The file need not be there.
std::optional<Path> import_settings_of(const Path& model, Engine engine);

/// What a model's import settings make of its project's engine.
FoundEngine by_import_settings(const Files& files, const Path& model, FoundEngine engine);

}  // namespace riglint
