// An editor turns edits into new bytes for its own format's files, and writes nothing. The proof reads those
// bytes back.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "formats/source.hpp"
#include "rig/edits.hpp"

namespace riglint {

/// The whole new content of one file.
struct EditedFile {
  Path path;  // as `Source::path` or `Source::resolve` gives it
  std::string bytes;
  std::vector<std::string> notices;  // what the user must know of how it was edited
};

/// Why a sound file cannot take a list of edits.
struct EditRefusal {
  enum class Kind : std::uint8_t {
    format,   // it is not rewritten, or has no way to say this
    storage,  // the way in which this file holds the data cannot be patched
  };
  Kind kind = Kind::format;
  std::string reason;  // a clause for the user, with no capital and no full stop
};

/// Only the files that change.
using EditResult = std::variant<std::vector<EditedFile>, EditRefusal>;

/// Patches one format's documents, and leaves all else in them as it was.
struct Editor {
  EditKinds kinds;
  /// `rig` is what `source` reads as, with the file's own clips first. Edits are of `kinds`, and name no
  /// other clips. Nothing is written. The editor of an engine's scene is given the whole scene and all its
  /// edits, and returns each file that changes, be it a clip or an instanced scene.
  EditResult (*apply)(const Source& source, const Rig& rig, std::span<const Edit> edits);
};

/// Empty for a format that is not rewritten.
EditKinds edit_kinds(const Origin& origin);

/// Applies edits to the file that `rig` was loaded from. Throws `InputError` as loading does.
EditResult edit_rig_file(const Files& files, const Path& path, const Rig& rig, std::span<const Edit> edits,
                         const ReadOptions& options = {});

}  // namespace riglint
