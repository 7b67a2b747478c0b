// Paths as messages and reports give them.
#pragma once

#include <string>

#include "support/files.hpp"
#include "support/text.hpp"

namespace riglint {

/// As the user would type it.
inline Path from_working_folder(const Path& path) {
  return absolute_path(path).lexically_proximate(absolute_path("."));
}

/// A file that a rig names, absolute only if the rig's own path is.
inline Path shown_as(const Path& rig, const Path& file) {
  return rig.is_absolute() ? absolute_path(file) : from_working_folder(file);
}

/// Fit for a report, which a name on disk need not be. `FileResult::path` is this of its target's path.
inline std::string path_as_shown(const Path& path) { return valid_utf8(path_text(path)); }

}  // namespace riglint
