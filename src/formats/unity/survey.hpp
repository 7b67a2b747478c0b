// Each object's first line gives its class, and a GUID can be found without parsing. So the way from a prefab
// through its controllers to their clips is followed with no YAML parser.
#pragma once

#include "formats/scenes.hpp"

namespace riglint::unity {

extern const SceneFormat scene_format;

}  // namespace riglint::unity
