#pragma once

#include "formats/editor.hpp"

namespace riglint {

/// Changes the .glb or .gltf file alone, never a file that it names.
extern const Editor gltf_editor;

}  // namespace riglint
