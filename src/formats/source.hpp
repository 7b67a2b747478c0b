// All that passes between a format and the rest of riglint: a file goes in as a `Source`, and a `Format` says
// what can be done with it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rig/rig.hpp"
#include "support/file_source.hpp"
#include "support/json.hpp"

namespace riglint {

/// How much of a file is read.
enum class Extent : std::uint8_t {
  surfaces,  // the triangles of one variant, which are all that the checks measure
  drawn,     // its lines, points and draw order too
  stored,    // and the meshes of every scene or of none, all at once
};

struct ReadOptions {
  /// The skin to dress the rig in, for formats that have them.
  std::optional<std::string> skin;
  /// With no skin named: the one that draws the most, or else the file's default.
  bool fullest_skin = true;
  /// One of `Rig::variants`, by name. It goes before `skin`, and a skin of a few parts is worn over a whole
  /// one.
  std::optional<std::string> variant;
  Extent extent = Extent::surfaces;
  /// Of an engine's scene, also what no clip animates, since code may.
  bool has_still_figures = false;
};

/// How much of a file's start is enough to tell its format, unless it is JSON.
constexpr std::size_t head_bytes = 4096;

/// Gives the relative path that is to stand in a rig's file in place of this one.
using Relink = std::function<Path(const Path& link)>;

/// A file as a reader is given it.
struct Source {
  const Files& files;
  Path path;
  File file;
  std::string_view head;          // its start at least, as text
  std::optional<JsonValue> json;  // where the whole file is a JSON object
  ReadOptions options;
  std::vector<Path> loaded_by;  // the files that are waiting for this one, outermost first

  /// Where a file that this one names lies. Nothing for a URL or an absolute path.
  [[nodiscard]] std::optional<Path> resolve(std::string relative) const;
  /// That file. Refuses a Git LFS pointer. Errors name `relative`.
  [[nodiscard]] File open_beside(const std::string& relative) const;
  /// The rig in a file that this one instances, finished. Refuses one that would hold itself.
  [[nodiscard]] Rig load(const Path& file_to_load) const;
  /// What `relink` makes of that path. Nothing where it stays, as a URL or an absolute path does.
  [[nodiscard]] std::optional<std::string> new_link(std::string relative, const Relink& relink) const;
};

struct Editor;
struct SceneFormat;

/// How a JSON format is told from other data, even where a file is too damaged to parse. Each has its words
/// between spaces.
struct JsonSigns {
  std::string_view marks;    // keys at the top, one of which every whole file has
  std::string_view names;    // keys that other data hardly ever has, at any depth
  std::string_view at_top;   // all that may stand there
  std::string_view telling;  // keys that other data seldom has, at any depth
};

/// One file format. A reader throws `InputError` on bad input, and leaves `finish_rig` to its caller.
struct Format {
  std::string_view name;   // as reports give it
  std::string_view title;  // as a sentence does
  /// Those that promise this format, so that whatever else such a file holds is a broken rig. Not `.json`.
  std::span<const std::string_view> extensions;
  /// By content alone.
  bool (*recognises)(const Source& source);
  Rig (*read)(const Source& source);
  /// For a format with files that hold only clips: their clips, bound to `rig` by name. Nothing where the
  /// file is a whole rig. May be null.
  std::optional<std::vector<Clip>> (*read_clips)(const Source& source, Rig& rig) = nullptr;
  /// Its links to the other files that `read` may open. May be null.
  std::vector<std::string> (*links)(const Source& source) = nullptr;
  /// The file's bytes, with its path to each other file passed through `relink`. Null where it keeps none.
  std::string (*relinked)(const Source& source, const Relink& relink) = nullptr;
  const Editor* editor = nullptr;  // null for a format that is not rewritten
  JsonSigns json_signs;
  const SceneFormat* scenes = nullptr;  // only for an engine's own scenes
};

}  // namespace riglint
