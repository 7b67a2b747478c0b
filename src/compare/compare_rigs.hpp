// Nothing in two files need be in the same order, so clips, nodes and vertices are first matched, each with
// the help of the one before. What is left over came or went, and what is matched is played side by side.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/difference.hpp"
#include "measure/rig_facts.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

struct CompareOptions {
  double tolerance = default_tolerance;
  std::vector<std::string> clips;  // patterns for `chosen_clips`, in either rig
  std::optional<double> fps;       // in place of the clips' own rates
  /// False where a file's rest pose is only the frame that was on screen at export.
  bool rest_pose_is_authored = true;
};

/// Compares what two rigs draw. Findings are left to `compare_findings`. Throws `InputError` where the work
/// is past a limit.
RigDifference compare_rigs(const RigFacts& old_facts, const RigFacts& new_facts,
                           const CompareOptions& options, ThreadPool& pool);

/// A rig that has no other version: all of its nodes and chosen clips came, or went.
RigDifference rig_added(const Rig& rig, const CompareOptions& options);
RigDifference rig_removed(const Rig& rig, const CompareOptions& options);

}  // namespace riglint
