#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/find_files.hpp"
#include "project/options.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// The files whose clips a rig takes, by the command line or else by the configuration.
std::vector<Path> clip_files_for(const Target& target, const LintOptions& options);

/// Where a rig's clips are written.
struct ClipHomes {
  struct Borrowed {
    Path file;
    ClipSource source;
  };
  std::map<std::size_t, Borrowed> borrowed;  // by the rig's index; the others are in its own file
  std::size_t count = 0;                     // its own and the borrowed
  bool hides_own = false;                    // whether it has clips that these took the place of
  std::set<std::size_t> chosen;              // by `Target::only_clips_of`

  /// Empty for a clip of the rig's own, a mix, and the rest pose.
  [[nodiscard]] ClipSource source_of(std::optional<std::size_t> clip) const;
};

/// Gives the rig the clips of those files. Those of the command line replace its own.
ClipHomes add_clips(Rig& rig, const Target& target, const LintOptions& options);

}  // namespace riglint
