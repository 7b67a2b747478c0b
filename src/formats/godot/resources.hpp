// A scene names resources by ids that belong to its own file, and other files by `res://` paths or uids. So a
// value is always carried with the file that wrote it, and one `Loader` parses each file once for a rig.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/godot/text.hpp"
#include "formats/source.hpp"

namespace riglint::godot {

/// A `.tscn` or `.tres`.
struct ResourceFile {
  ResourceFile(Path opened_as, std::string decoded);

  Path path;
  TextFile text;
  bool is_godot3 = false;
  std::map<std::string, const Section*> external;  // by id
  std::map<std::string, const Section*> internal;
  std::vector<const Section*> nodes;

  /// The `ext_resource` that `ExtResource(id)` names, or null.
  [[nodiscard]] const Section* link_of(const Value& reference) const;
};

/// A value, and the file in which its ids are looked up.
struct FileValue : Value {
  const ResourceFile* file = nullptr;

  [[nodiscard]] FileValue with(const Value& inner) const { return {inner, file}; }
};

/// A section that holds a resource's or a node's properties.
struct FileSection {
  const ResourceFile* file = nullptr;
  const Section* section = nullptr;

  explicit operator bool() const { return section != nullptr; }
  [[nodiscard]] FileValue find(std::string_view key) const {
    return {section == nullptr ? Value{} : section->find(key), file};
  }
  [[nodiscard]] std::string type() const;
};

/// What riglint needs of a project.godot.
struct Project {
  std::optional<Path> folder;  // absolute
  double gravity_2d_px = 980;
  double gravity_3d_m = 9.8;
  std::string damage;  // why it could not be read
};

/// The project of the nearest folder above a file. Each is read once a run.
const Project& project_of(const Files& files, const Path& file);

/// Where an `ext_resource` of the file at `from` leads, whether or not anything is there. It is relative if
/// `from` is. Fails on a path that leads out of any project.
Path linked_path(const Files& files, const Path& from, const Section& link);

/// Whether a scene's pose or picture can depend on the resource that an `ext_resource` names.
bool is_needed(const Section& link);

bool is_text_resource(const Path& path);
bool is_model(const Path& path);
Path import_file_of(const Path& path);

/// A whole text file. Errors leave its name to the caller.
std::string read_text(const File& file);

class Loader {
 public:
  /// Fails where the scene's own text is damaged.
  explicit Loader(const Source& scene);

  [[nodiscard]] const ResourceFile& own() const { return *own_; }

  /// Each of these gives nothing for what cannot be read, and names that in `problems` or `unread`.
  /// A merge conflict in a scene or resource fails instead.
  [[nodiscard]] std::optional<Path> path_of(const FileValue& reference);
  [[nodiscard]] const ResourceFile* open(const FileValue& reference);
  [[nodiscard]] FileSection resource(const FileValue& reference);
  /// A file's `.import`, if it has one.
  [[nodiscard]] std::optional<TextFile> import_settings(const FileValue& reference, const Path& path);

  /// "FILE: line N: cause", once.
  void report(const ResourceFile& file, int line, std::string_view cause);
  /// The same for the file that an `ExtResource` names, on the line that names it.
  void report_link(const FileValue& reference, std::string_view cause);
  /// Something sound that riglint does not read or simulate, by its kind and its name.
  void leave_out(const std::string& kind, const std::string& name);

  const Source& source;
  std::vector<std::string> problems;
  std::map<std::string, std::set<std::string>> unread;

 private:
  std::map<Path, std::unique_ptr<const ResourceFile>> files_;  // by absolute path; null for a damaged one
  std::map<const Section*, std::optional<Path>> paths_;
  std::map<const Section*, const ResourceFile*> opened_;
  const ResourceFile* own_ = nullptr;
};

}  // namespace riglint::godot
