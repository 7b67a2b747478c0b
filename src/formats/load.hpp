#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/source.hpp"

namespace riglint {

/// A finished rig from a file's bytes, whose format is told from the content. `path` is for the files that it
/// names, and for the words of an error. Throws `InputError`, with `not_a_rig` for a file that never was one.
Rig read_rig(std::string bytes, const Path& path, const ReadOptions& options = {},
             std::vector<Path>* dependencies = nullptr);

/// The same from disk. Of a file that is plainly something else, only the start is read.
Rig load_rig(const Path& path, const ReadOptions& options = {}, std::vector<Path>* dependencies = nullptr);

/// Whether a file is in one of our formats, or is a broken file of one.
bool is_rig_file(const Path& path);

/// The clips of a file that holds nothing else, bound to `rig`. Nothing where the file is a whole rig.
std::optional<std::vector<Clip>> load_clip_file(const Path& path, Rig& rig);

}  // namespace riglint
