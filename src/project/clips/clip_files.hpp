// Games keep a mesh in one file and its clips in others. Those clips join the rig here, and each keeps its
// place in its own file.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "lint/result.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// All scenes of a file list the same clips and mixes, so that a clip's number means one clip.
inline bool is_one_of_scenes(const Rig& rig) {
  return rig.variant.kind == Variant::Kind::scene && rig.variants.size() > 1;
}

/// The files whose clips a rig takes, by the command line or else by the configuration.
std::vector<Path> clip_files_for(const Target& target, const LintOptions& options);

/// The same, each with the place to read it from.
std::vector<ClipFile> clip_files_to_read(const Target& target, const LintOptions& options);

/// Gives the rig the clips of those files. Those of the command line replace its own. Of a file's
/// several scenes, a clip file need only fit one, and the result says whether it fits this one.
std::vector<SettingUse> add_clips(Rig& rig, const Target& target, const LintOptions& options);

/// By clip. Empty for one that is not borrowed.
std::vector<ClipSource> clip_sources(const Rig& rig, const Config& config);

}  // namespace riglint
