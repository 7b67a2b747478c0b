#pragma once

#include "formats/editor.hpp"

namespace riglint {

/// It edits a rig with the clip files that it lists, or a clip file alone for a rig of any format. Clips,
/// nodes and deformers are found by name.
extern const Editor native_editor;

}  // namespace riglint
