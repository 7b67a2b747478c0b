// Files that are no rig of ours. Some can be passed over by name, and some hold animation, which must not
// pass in silence.
#pragma once

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace riglint {

/// Whether the file's name promises a rig, so that whatever else it holds is a broken one.
bool has_rig_extension(const Path& path);
/// The same, but not for an engine's scene.
bool has_model_extension(const Path& path);

/// Whether its name says that a file is code, a texture, a sound or the like. A search does not open those.
bool is_never_a_rig(const Path& path);

/// Whether it says that no rig can depend on it either, as one may on a picture or on import settings.
bool is_never_read(const Path& path);

/// Whether its name or its start says that a file is another program's model or scene.
bool is_foreign_art(const Path& path, std::string_view head);

/// The extension of a file that may hold animation and that no reader takes, or else nothing. A file that
/// seldom has any, such as a COLLADA file, is looked into.
std::string unread_animation_kind(const Path& path);

/// What such a file is, and what to do about it.
std::string unread_kind_text(const std::string& kind);

/// Fails on a file that no reader knows, saying what it is and what to export instead. `head` is its start.
[[noreturn]] void refuse_foreign_file(const Path& path, std::string_view head);

}  // namespace riglint
