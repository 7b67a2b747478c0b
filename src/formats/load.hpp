// Opens a file of any format. The content decides which, since a name may lie and `.json` says nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/source.hpp"

namespace riglint {

/// A finished rig, whose format is told from the content. The files that it names come from `files` too.
/// Throws `InputError`; `not_a_rig` is for a file that never was one, of which only the start is read.
Rig load_rig(const Files& files, const Path& path, const ReadOptions& options = {});

/// The same any number of times, as for each skin, from a file parsed once. `files` must outlive the loader.
using RigLoader = std::function<Rig(const ReadOptions& options)>;
RigLoader open_rig(const Files& files, const Path& path);

/// Whether a file is in one of our formats, or is a broken file of one.
bool is_rig_file(const Files& files, const Path& path);

struct ClipsOnly {
  std::vector<Clip> clips;
  Origin origin;
};

/// The clips of a file that holds nothing else, bound to `rig`. Nothing where the file is a whole rig.
std::optional<ClipsOnly> load_clip_file(const Files& files, const Path& path, Rig& rig);

/// The files that a rig's own file links to, found or not. It decodes no mesh. Empty for a file that is
/// broken or no rig.
std::vector<Path> files_named_by(const Files& files, const Path& path);

/// A rig file's bytes, with its paths to buffers, images and clip files passed through `relink`.
std::string relink_rig_file(const Files& files, const Path& path, const Relink& relink);

}  // namespace riglint
