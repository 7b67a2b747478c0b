// What a JSON text's keys say of it, without parsing it: a tile map would take fifty times its size as a
// document, and a damaged rig does not parse at all.
#pragma once

#include <string_view>

namespace riglint {

/// Whether the text opens an object, perhaps after a comment or the markers of a merge conflict.
bool looks_like_json(std::string_view text);

/// False where no reader would take the text, be it sound or damaged.
bool may_hold_rig(std::string_view json);

/// For a text that does not parse: whether it is a piece of a rig, and not of some other data.
bool is_remnant_of_rig(std::string_view json);

}  // namespace riglint
