// In a Godot project each model has import settings: in its own `.import`, or until Godot has written that,
// the project's defaults.
#pragma once

#include <optional>

#include "project/find/find_files.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// It need not be there.
Path godot_import_of(const Path& model);

/// The project.godot whose defaults hold for a model, since that has no `.import`.
std::optional<Path> godot_defaults_for(const Files& files, const Path& model);

/// Gives each glTF or FBX file of the rig its settings. Those that cannot be read get a notice, and Godot's
/// defaults.
void add_import_settings(Rig& rig, const Target& target);

}  // namespace riglint
