// A clip's curves are sampled at the import's rate, optimised, and wrapped if it loops.
#pragma once

#include "simulate/godot/import.hpp"

namespace riglint::importer {

/// The rig must have `import_settings_for` the clip.
Clip import_clip(const Rig& rig, const Clip& clip, const ImportSteps& steps, const Channels& at_rest);

}  // namespace riglint::importer
