// Unity's files name each other by GUID, which only the `.meta` beside each asset gives. One index of those
// serves every prefab of a project. A file that is missing or unreadable costs a notice, and no more.
#pragma once

#include <compare>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/source.hpp"
#include "formats/unity/yaml.hpp"
#include "support/error.hpp"

namespace riglint::unity {

/// To an object in the same file, or with a GUID, in another.
struct Reference {
  FileId id = 0;
  std::string guid;

  explicit operator bool() const { return id != 0; }
  auto operator<=>(const Reference&) const = default;
};

/// One that stays within its file gets `own_guid`.
Reference reference_of(const Yaml& value, const std::string& own_guid = {});

/// Unlike other damage to a file that a prefab uses, this is an error: nobody knows which side is meant.
struct MergeConflict : InputError {
  using InputError::InputError;
};

/// A text asset or a `.meta`. Fails where it is an LFS pointer or has conflict markers.
std::string read_text(const Files& files, const Path& path);

inline Path meta_of(Path asset) { return asset += ".meta"; }

/// The folder that holds `Assets`. For a file outside any project, the highest that Unity has imported.
Path project_folder_of(const Files& files, const Path& asset);

/// One reading of a prefab or scene: how it finds other files, which it has used, and what was wrong with
/// them.
class Project {
 public:
  explicit Project(const Source& source) : source_(source), own_path_(absolute_path(source.path)) {}

  [[nodiscard]] const Files& files() const { return source_.files; }
  [[nodiscard]] const ReadOptions& options() const { return source_.options; }
  [[nodiscard]] const Path& own_path() const { return own_path_; }
  const Path& folder();

  /// The absolute path of an asset. Where there is none, a notice names the GUID and `what` it should be.
  const Path* find(const std::string& guid, std::string_view what);
  /// The same, for what may well lie in a package.
  const Path* find_quietly(const std::string& guid);

  /// Calls `read`. Where that fails on bad input, a notice names the file and says what is lost.
  template <typename Read>
  bool attempt(const Path& path, std::string_view loss, Read read) try {
    note_use(path);
    read();
    return true;
  } catch (const MergeConflict& error) {
    throw MergeConflict(error.code(), fmt::format("\"{}\": {}", name_of(path), error.what()));
  } catch (const InputError& error) {
    notice(fmt::format("\"{}\" cannot be read, so {}: {}", name_of(path), loss, error.what()));
    return false;
  }

  /// What `make` gives for a file, worked out once for all prefabs. Not for a clip, which a repair may
  /// change.
  template <typename Value, typename Make>
  const Value& shared(const Path& path, Make make) const {
    return files().memo().get<Value>(path_text(path), make);
  }

  void note_use(const Path& path) { used_.insert(path); }
  void notice(std::string text);

  /// As Unity shows it: "Assets/Hero/Land.anim".
  std::string name_of(const Path& path);
  /// As the user would name it, given how they named the prefab.
  [[nodiscard]] std::string opened_as(const Path& path) const;
  /// Each file that was used, and its `.meta`, from the prefab's folder.
  [[nodiscard]] std::vector<std::string> links() const;
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

 private:
  struct Index;

  const Source& source_;
  Path own_path_;
  std::optional<Path> folder_;
  const Index* index_ = nullptr;
  std::set<Path> used_;
  std::set<std::string> missing_guids_;
  std::set<std::string> noticed_;
  std::vector<std::string> notices_;
};

}  // namespace riglint::unity
