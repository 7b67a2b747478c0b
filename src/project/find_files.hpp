#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "project/config/config_finder.hpp"
#include "support/file_source.hpp"

namespace riglint {

/// A file that a rig takes clips from.
struct ClipFile {
  Path path;
  Path read_from;  // the same, unless an old version lies under another name
};

/// What the Blender add-on leaves beside a scene's export.
struct SceneExport {
  Path record;
  double fps = 0;  // glTF stores none, and the frames reported must be the timeline's
};

/// A file that may be a rig.
struct Target {
  Path path;           // as the user would type it
  bool named = false;  // on the command line, so that being no rig is an error
  std::shared_ptr<const Config> config;
  std::string unreadable_because;      // for a folder that could not be listed
  std::optional<Path> export_file;     // read in place of `path`: an export of that project, or its old name
  const Files* files = &disk_files();  // where the rig, the files that it names and its clip files are read
  std::optional<std::vector<ClipFile>> clip_files;  // in place of those that `clips_from` would find
  std::optional<SceneExport> scene;
};

/// The files named, and all under the folders named, sorted and each once. Within a folder, hidden files and
/// what the configuration excludes are left out. With `skip_non_rigs`, named files are treated as a folder's
/// are.
std::vector<Target> find_files(std::span<const Path> paths, ConfigFinder& configs, bool skip_non_rigs);

/// The files under `folder` that a glob matches, sorted; at most `most` of them.
std::vector<Path> files_matching(const Files& files, const Path& folder, std::string_view pattern,
                                 std::size_t most = std::string::npos);

/// Absolute, and through links as far as the path exists.
Path real_path(const Path& path);

/// The nearest folder, at or above `path`, that has a `.git`.
std::optional<Path> work_tree_of(const Path& path);

/// See `FileResult::repository_path`.
std::string repository_path(const Path& file, const Config& config);

}  // namespace riglint
