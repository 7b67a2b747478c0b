#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rig/rig.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace riglint {

struct ReadOptions {
  /// The skin to dress the rig in, for formats that have them.
  std::optional<std::string> skin;
  /// With no skin named: the one that draws the most, or else the file's default.
  bool fullest_skin = true;
};

/// A file as a reader is given it.
struct Source {
  Path path;
  std::string_view bytes;         // text has been turned into UTF-8
  std::optional<JsonValue> json;  // where the whole file is a JSON object
  ReadOptions options;
  /// Where the other files that were asked for are noted, found or not. May be null.
  std::vector<Path>* dependencies = nullptr;

  /// The bytes of a file that this one names by a relative path. Refuses a URL, an absolute path, anything
  /// but a regular file, and a Git LFS pointer. Errors name `relative`.
  [[nodiscard]] std::string read_beside(std::string_view relative) const;
};

/// One file format. A reader throws `InputError` on bad input, and leaves `finish_rig` to its caller.
struct Format {
  std::string_view name;
  /// By content alone.
  bool (*recognises)(const Source& source);
  Rig (*read)(const Source& source);
  /// For a format with files that hold only clips: their clips, bound to `rig` by name. Nothing where the
  /// file is a whole rig. May be null.
  std::optional<std::vector<Clip>> (*read_clips)(const Source& source, Rig& rig) = nullptr;
};

}  // namespace riglint
