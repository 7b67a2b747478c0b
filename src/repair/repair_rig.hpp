// The loop of `riglint fix`: stage by stage, propose, edit, read back and prove. A repair that fails its
// proof is dropped, and the rest go on. Nothing is written.
#pragma once

#include <memory>

#include "repair/outcome.hpp"
#include "repair/subject.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

struct RepairResult {
  std::shared_ptr<const RepairedVersion> version;  // the start itself where nothing was repaired
  RepairLog log;
};

/// `original` is what the subject's unlinked clips are bound to, and `start` is that or a repair of it. Both
/// have been linted.
RepairResult repair_rig(const RepairSubject& subject, const RepairedVersion& original,
                        const std::shared_ptr<const RepairedVersion>& start, ThreadPool& pool);

}  // namespace riglint
