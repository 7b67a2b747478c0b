// The loop of `riglint fix`: stage by stage, propose, edit, read back and prove. A repair that fails its
// proof is dropped, and the rest go on. Nothing is written.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "formats/editor.hpp"
#include "repair/outcome.hpp"
#include "repair/version.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// One rig, as its project reads, lints and edits it from any version of its files. Each may throw
/// `InputError`.
struct RepairSubject {
  RigSettings settings;
  std::function<Rig(const Files&)> read;
  std::function<FileResult(const RepairedVersion&)> lint;
  std::function<EditResult(const RepairedVersion&, std::span<const Edit>)> edit;
  /// Why the user's choice leaves a finding alone, as a clause. Empty for one to try.
  std::function<std::string(const Finding&)> why_left;
  /// Clips from this index on are made of the others, and move with them.
  std::size_t first_made_clip = no_id;
};

struct RepairResult {
  std::shared_ptr<const RepairedVersion> version;  // the original itself where nothing was repaired
  RepairLog log;
  RigDifference difference;  // from the original; empty where nothing was repaired
};

/// `original` has been linted.
RepairResult repair_rig(const RepairSubject& subject, const std::shared_ptr<const RepairedVersion>& original,
                        ThreadPool& pool);

}  // namespace riglint
