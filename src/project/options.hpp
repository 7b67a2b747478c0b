#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/config/config.hpp"

namespace riglint {

/// As a skin's name: each in turn, as with none. `diff` then also shows those that add nothing.
constexpr std::string_view every_skin = "all";

/// What the command line says about how to read and lint each file. It overrides the configuration.
struct LintOptions {
  RigSettings settings;
  std::optional<FailOn> fail_on;
  std::vector<Path> clips_from;    // these replace the rig's own clips
  std::vector<std::string> clips;  // only these: see `find_clips`
  bool curves = false;
  /// Only `check` plays the game's squashes. A repair would bake them in, and a comparison has no use for
  /// them.
  bool plays_squashes = false;
};

}  // namespace riglint
