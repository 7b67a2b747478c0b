// A scene sees a glTF or FBX file as Godot's importer left it: under one added root, in metres with y up, and
// with names that a node path can hold. Its own clips are linted with the file itself.
#pragma once

#include <optional>
#include <vector>

#include "formats/godot/text.hpp"
#include "rig/rig.hpp"

namespace riglint::godot {

/// The first node is the added root. No node has pivots or Euler angles. `settings` is its `.import`.
Rig as_imported(Rig model, const std::optional<TextFile>& settings);

/// Godot also makes bones of an FBX file's joints that carry no skin, and a rig does not tell those from
/// other nodes. So its numbers for the bones, and its path to their skeleton, may not be riglint's.
bool may_have_more_bones(const Rig& model);

}  // namespace riglint::godot
