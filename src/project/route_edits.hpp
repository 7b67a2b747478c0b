// A repair sees one rig with all its clips. Its edits go to the files that those came from.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "formats/editor.hpp"
#include "project/clip_files.hpp"

namespace riglint {

struct EditRoutes {
  Path rig_file;
  ReadOptions read_options;
  ClipHomes clips;
  bool writes_clip_files = false;  // else the edits to them are refused
  /// Another rig that plays a clip file, which then may not be rewritten.
  std::function<std::optional<Path>(const Path& clip_file)> other_user;
};

/// `rig` is as prepared, from `files`. A clip file that cannot take its edits is left as it is, for the proof
/// to judge, unless one of the `needed` clips is in it. Throws `InputError`.
EditResult route_edits(const Files& files, const EditRoutes& routes, const Rig& rig,
                       std::span<const Edit> edits, std::span<const std::size_t> needed);

}  // namespace riglint
