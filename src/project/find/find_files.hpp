// From paths to targets. A named file must be a rig; in a folder, whatever is none is passed over.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "project/clips/mesh_finder.hpp"
#include "project/config/config_finder.hpp"
#include "project/config/engine_finder.hpp"
#include "support/error.hpp"
#include "support/file_source.hpp"
#include "support/lazy.hpp"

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

class SceneRun;

/// A file that may be a rig.
struct Target {
  Path path;           // as the user would type it
  bool named = false;  // on the command line, so that being no rig is an error
  std::shared_ptr<const Config> config;
  std::optional<InputError> refusal;  // what is known to be wrong before it is opened
  std::optional<Path> read_from;  // in place of `path`: an export of that project, a copy, or its old name
  const Files* files = &disk_files();  // where the rig, the files that it names and its clip files are read
  std::optional<std::vector<ClipFile>> clip_files;  // in place of those that `clips_from` would find
  std::optional<SceneExport> scene;
  bool is_in_absent_submodule = false;  // or is one; it then has a `refusal`
  // Absolute paths of clip files: see `link_clip_files`.
  std::vector<Path> only_clips_of;         // empty for all clips
  std::vector<Path> stands_for;            // those that are linted on this rig, and not alone
  std::optional<Path> old_path;            // for a version from git: what its neighbours there knew it by
  std::optional<FoundMesh> mesh;           // in place of the one that would be found for a clip file
  std::shared_ptr<SceneRun> scenes;        // see `join_scenes`
  std::shared_ptr<const Files> own_files;  // what `files` points at, where nothing else keeps that
  /// Found on first use, and shared by copies.
  std::shared_ptr<Lazy<FoundEngine>> engine = std::make_shared<Lazy<FoundEngine>>();

  [[nodiscard]] const Path& file_to_read() const { return read_from ? *read_from : path; }
  /// From now on all is read there, and nothing that was found before counts.
  void read_through(const Files& other) {
    files = &other;
    engine = std::make_shared<Lazy<FoundEngine>>();
  }
};

/// The files named, and all under the folders named, sorted and each once. Within a folder, hidden files,
/// engines' caches, other assets and what the configuration excludes are left out. With `skip_non_rigs`,
/// named files are treated as a folder's are.
std::vector<Target> find_files(std::span<const Path> paths, ConfigFinder& configs, bool skip_non_rigs,
                               bool enters_subfolders = true);

void sort_by_path(std::vector<Target>& targets);

/// Takes out the submodules that a search came upon and that are not checked out, and gives a notice for
/// each.
std::vector<std::string> take_absent_submodules(std::vector<Target>& targets);

/// The files under `folder` that a glob matches, sorted; at most `most` of them.
std::vector<Path> files_matching(const Files& files, const Path& folder, std::string_view pattern,
                                 std::size_t most = std::string::npos);

/// Absolute, and through links as far as the path exists.
Path real_path(const Path& path);

/// By their text: both are absolute.
bool is_within(const Path& path, const Path& folder);

/// The nearest folder, at or above `path`, that has a `.git` or that the environment names as a work tree.
std::optional<Path> work_tree_of(const Path& path);

/// See `FileResult::repository_path`.
std::string repository_path(const Path& file, const Config& config);

}  // namespace riglint
