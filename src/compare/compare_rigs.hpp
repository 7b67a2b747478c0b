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
};

/// Compares what two rigs draw. Findings are left to `compare_findings`. Throws `InputError` where the work
/// is past a limit.
RigDifference compare_rigs(const RigFacts& old_facts, const RigFacts& new_facts,
                           const CompareOptions& options, ThreadPool& pool);

/// A rig that has no other version: all of its nodes and chosen clips came, or went.
RigDifference rig_added(const Rig& rig, const CompareOptions& options);
RigDifference rig_removed(const Rig& rig, const CompareOptions& options);

}  // namespace riglint
