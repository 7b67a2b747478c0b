// A reader gives each sprite as its whole rectangle, for which the image's header is enough. Its pixels are
// decoded later, and only if a check needs its outline.
#pragma once

#include "rig/mesh.hpp"
#include "support/file_source.hpp"

namespace riglint {

/// Fails where the file is missing, damaged, a Git LFS pointer or too large. The name is left to the caller.
Vec2 image_size_px(const Files& files, const Path& image);

Mesh sprite_rectangle(SpriteSource source);

}  // namespace riglint
