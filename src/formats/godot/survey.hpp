// A scene's clips are resources of the type Animation, in itself or in the files that its first sections
// name.
#pragma once

#include "formats/scenes.hpp"

namespace riglint::godot {

extern const SceneFormat scene_format;

}  // namespace riglint::godot
