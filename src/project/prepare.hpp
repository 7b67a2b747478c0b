// A file holds less than the game plays. Before any command poses a rig, it gains what the project knows
// about it.
#pragma once

#include <vector>

#include "formats/source.hpp"
#include "lint/result.hpp"

#include "project/config/engine_finder.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

/// A scene's own. For a model it goes by the command line, else the configuration, else the project around
/// the file.
FoundEngine engine_for(const Target& target, const LintOptions& options);

/// The configuration's settings for a file, under the command line's. Their engine is always set.
RigSettings settings_for(const Target& target, const LintOptions& options);

/// For the variant that the settings choose, or the first where they choose all.
ReadOptions read_options_for(const RigSettings& settings);

struct PreparedRig {
  Rig rig;
  std::vector<SettingUse> setting_uses;
};

/// Reads a rig, gives a clip file its mesh, and adds the clips, mixes, floor, loops and contacts of the
/// configuration and the command line. Throws `InputError`.
PreparedRig prepare_rig(const Target& target, const LintOptions& options, const ReadOptions& read_options);
/// The same for a rig that has been read.
PreparedRig prepare_loaded(const Target& target, const LintOptions& options, Rig loaded);

}  // namespace riglint
