// Unity and Unreal projects keep a character's mesh in one file and each clip in another, and tell only the
// engine which go together. A person can still see it: from the name, the import settings, or the bones.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "project/config/config.hpp"
#include "rig/rig.hpp"
#include "support/file_source.hpp"
#include "support/lazy.hpp"

namespace riglint {

struct FoundMesh {
  enum class Clue : std::uint8_t { name, avatar, bones };

  Path path;       // as the user would type it; empty for none
  Path read_from;  // the same, unless an old version lies under another name
  Clue clue = Clue::name;
  std::string notice;  // where another character fits as well
};

/// In its first scene that draws anything.
Rig load_mesh_file(const Files& files, const Path& file);

/// The engine's project, else the work tree, else the configuration's folder. Empty outside them all, where
/// the folders round a file are anybody's.
Path project_folder_of(const Path& file, const Config& config);

/// Looks on disk, and never at which files a run names, so each run finds the same. It lists each folder and
/// reads each model at most once, and threads can share it.
class MeshFinder {
 public:
  /// None for a file that draws something itself, or has no clips.
  FoundMesh mesh_for(const Path& clip_file, const Config& config);

  /// Those that a file's name or avatar points to, best first. It reads no model.
  std::vector<FoundMesh> meshes_named_by(const Path& clip_file, const Config& config);
  /// The first of them that has its bones. The file may be a take that was exported with its skin, or one
  /// that cannot be read.
  FoundMesh stated_mesh(const Path& clip_file, const Config& config);

  /// Tells the clip files that play on some meshes from others, and reads only those that lie near enough.
  class Users {
   public:
    /// `files` may be of any kind.
    Users(MeshFinder& finder, std::span<const Path> files);
    [[nodiscard]] bool are_none() const { return meshes_.empty(); }
    /// A quick test, which every user passes.
    [[nodiscard]] bool may_include(const Path& file, const Config& config) const;
    /// For a file that passes that test. Any clip file may have been played on a mesh that is now gone.
    [[nodiscard]] bool include(const Path& file, const FoundMesh& mesh) const;

   private:
    MeshFinder& finder_;
    bool is_any_deleted_ = false;
    std::set<Path> meshes_;
    std::set<Path> folders_;  // from which a search for bones reaches one
    std::set<std::string> stems_;
    std::set<std::string> guids_;
  };

 private:
  template <typename Key, typename Value>
  class Memo {
   public:
    template <typename Make>
    const Value& get(const Key& key, Make make) {
      std::unique_lock lock(mutex_);
      const Lazy<Value>& value = values_[key];
      lock.unlock();
      return value.get(make);
    }

   private:
    std::mutex mutex_;
    std::map<Key, Lazy<Value>> values_;
  };

  using Names = std::set<std::string>;
  /// A folder, and how many levels below it.
  using Area = std::pair<Path, int>;

  /// What is kept of a model file.
  struct Model {
    Names nodes;
    Names bones;  // its skins' joints, or else all of its nodes; none where it draws nothing
    std::size_t vertex_count = 0;
    std::size_t clip_count = 0;
    bool holds_only_clips = false;
    std::string error;
  };

  /// The rigs of one area that have one skeleton.
  struct Lookalikes {
    std::set<Path> all;
    std::map<std::string, std::vector<Path>> by_word;  // of the file's name
    FoundMesh for_any_name;
  };

  static std::vector<Area> areas_round(const Path& folder, const Path& project);
  const Model& model_in(const Path& file);
  const std::multimap<std::string, Path>& models_by_stem(const Area& area);
  const std::map<std::string, std::vector<Path>>& rigs_by_rare_bone(const Area& area);
  const Lookalikes& rigs_with_bones(const Area& area, const Names& nodes);
  std::vector<Path> named_owners(const Path& clip_file, std::span<const Area> areas);
  std::vector<Path> avatar_sources(const Path& clip_file, const Path& project);
  FoundMesh only_character_in(const std::set<Path>& rigs);
  FoundMesh most_like_in_name(const Lookalikes& rigs, const Path& clip_file);

  Memo<Path, Model> models_;
  Memo<Area, std::multimap<std::string, Path>> listings_;
  Memo<Area, std::map<std::string, std::vector<Path>>> rigs_by_bone_;
  Memo<std::pair<Area, Names>, Lookalikes> rigs_by_skeleton_;
  Memo<Path, std::map<std::string, Path>> models_by_guid_;
};

}  // namespace riglint
