// A reader gives each sprite as its whole rectangle, for which the image's header is enough. But clear
// margins put a rectangle's bottom far below the feet, so a sprite that is judged gets its true outline.
#pragma once

#include <vector>

#include "formats/pictures/image.hpp"
#include "rig/rig.hpp"

namespace riglint {

Mesh sprite_rectangle(SpriteSource source);

/// Gives the sprites of the chosen parts the convex hull of their pixels that are at least half opaque. One
/// with no such pixel draws nothing. An image that cannot be decoded gets a notice, and keeps its rectangles.
void trace_sprites(const Files& files, Rig& rig, const std::vector<bool>& is_chosen_part);

}  // namespace riglint
