// Each FBX clip file has its own copy of the skeleton, and an engine expects it to match the mesh's. So where
// a file says whose it is, by its name or by its avatar, `fix` changes that skeleton in all of them or in
// none.
#pragma once

#include <vector>

#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

struct ClipFamily {
  struct Member {
    Target target;
    bool is_chosen = false;  // its faults are to be repaired; else it only follows the skeleton
  };
  std::vector<Member> members;  // the mesh first
};

/// The FBX mesh that an FBX file of clips says it belongs to. Empty for none: the same bones are only a
/// guess.
Path family_mesh_of(const Target& target, const LintOptions& options);

/// Those that a target is in. Choosing a mesh chooses its clip files too, which are added to `targets`.
std::vector<ClipFamily> find_families(std::vector<Target>& targets, ConfigFinder& configs,
                                      const LintOptions& options, ThreadPool& pool);

}  // namespace riglint
