// What Godot's import loses is cured in the model's `.import`. No vertex of the model moves, so the proof is
// short: read the files as they would be, and lint them again.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "repair/repair_rig.hpp"

namespace riglint {

struct ImportFixer {
  /// Reads and lints the rig from these files.
  std::function<std::shared_ptr<const RepairedVersion>(const OverlayFiles&)> version_of;
  /// Why the user's choice of clips, checks and causes leaves a finding alone. Empty for one to try.
  std::function<std::string(const Finding&)> why_left;
  bool all = false;                  // notes too
  bool writes_beside_model = false;  // not for a copy, which Godot has not imported

  /// Cures what it can in `result.version`. Its outcomes take the place of any that the log has declined.
  void cure(RepairResult& result) const;
};

}  // namespace riglint
