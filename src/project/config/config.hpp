// riglint.toml as plain data. Tables apply to files by their patterns, and a later table overrides an earlier
// one.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lint/settings.hpp"
#include "project/config/tables.hpp"
#include "rig/contact.hpp"
#include "rig/rig.hpp"
#include "support/file_source.hpp"

namespace riglint {

class EngineFinder;
class JsonDocument;
class MeshFinder;

struct RigEntry : Entry {
  RigSettings settings;
};

struct ContactEntry : Entry {
  std::vector<std::string> clips;
  std::string node;
  std::optional<Vec3> point;  // in the world, in the rest pose
  Vec3 offset{0.0};           // else in the node's own space
  Contact::Kind kind = Contact::Kind::floor;
  std::vector<FrameRange> frames;
};

/// A `[[deformer]]` table: something that the engine adds to these rigs.
struct DeformerEntry : Entry {
  /// The table as a deformer of the native format, with each value on the line that it has in the file.
  std::shared_ptr<const JsonDocument> values;
};

/// An `[[allow]]` table: findings that are meant.
struct Waiver : Entry {
  std::string check;
  std::string kind;                // empty for all
  std::vector<std::string> nodes;  // names, paths or globs, of the cause or of the node that shows it
  std::vector<std::string> clips;
  std::string reason;

  [[nodiscard]] bool allows(const Finding& finding) const;
};

/// A name or a glob, with where it stands: "12:9".
struct LocatedName {
  std::string text;
  std::string line_and_column;
};

/// A `[[mix]]` table: clips that the game plays together.
struct MixEntry : Entry {
  std::vector<LocatedName> clips;
  LocatedName over;
  std::optional<LocatedName> from;
};

struct Config {
  Path path;    // as it is shown; empty where there is no file
  Path folder;  // absolute
  std::vector<std::string> exclude;
  Path baseline;  // as it is shown; empty for none
  FailOn fail_on = Severity::error;
  RigSettings settings;
  std::shared_ptr<EngineFinder> engines;  // for rigs whose settings name none; null for no search
  std::shared_ptr<MeshFinder> meshes;     // for clip files that no table links; the same
  Tables<RigEntry> rigs;
  Tables<ContactEntry> contacts;
  Tables<DeformerEntry> deformers;
  Tables<MixEntry> mixes;
  Tables<Waiver> waivers;
  std::vector<std::string> notices;  // each starts with its line

  /// A file's path as the globs see it.
  [[nodiscard]] std::string relative(const Path& file) const;
  [[nodiscard]] RigSettings settings_for(std::string_view relative_path) const;
  /// Whether the table names one file that exists, and so no folder or pattern.
  [[nodiscard]] bool is_for_one_file(const Files& files, const Entry& entry) const;
};

/// "mixamo.com (Jump)": a borrowed clip's name where another clip has its own.
std::string name_with_file(const ClipSource& source);

/// For what the configuration adds to a rig.
std::uint32_t settings_document(Rig& rig, const Config& config);

/// "riglint.toml:12".
std::string place_of(const Config& config, const Entry& entry);

/// Throws `InputError` with the file, line and column.
Config parse_config(std::string_view text, const Path& path);
Config load_config(const Path& path);

}  // namespace riglint
