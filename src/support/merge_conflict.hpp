#pragma once

#include <string_view>

namespace riglint {

/// Whether a text opens with a marker that git, Subversion, Mercurial or Perforce leaves in a conflict.
bool starts_with_conflict_marker(std::string_view text);

/// Fails, naming the line, where a text has such a marker.
void refuse_merge_conflict(std::string_view text);

}  // namespace riglint
