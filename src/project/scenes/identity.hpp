// A scene's clips and nodes are renamed as instances come and go: a second Hero turns "land" into
// "Hero/AnimationPlayer:land". So a fault is known by the names that it has in the file where it is written,
// and findings that are known alike are one fault, which is told once.
#pragma once

#include <string>
#include <vector>

#include "compare/difference.hpp"
#include "lint/result.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// The cause if it is a node, and else where the fault shows. May be `no_id`.
NodeId node_at_fault(const Finding& finding);

/// Fills in `lasting_clip` and `lasting_path`.
void name_for_good(const Rig& rig, std::vector<Finding>& findings);

/// Copies of one fault share a fingerprint. Each after the first gets a suffix, so that a repair can tell
/// them apart.
void tell_copies_apart(std::vector<Finding>& findings);

/// A fingerprint, less that suffix.
std::string fault_of_copy(const Finding& finding);

/// Keeps the first of each fault's copies, which then says where else it is.
void fold_copies(const Rig& rig, std::vector<Finding>& findings);

/// Likewise for a comparison. A fault that the other version has in any copy neither came nor went.
void fold_copies(const FileResult& before, const FileResult& after, FindingDifferences& differences);

/// Leaves each fault of an instanced scene in one file alone: its own, or else the first that has it.
void report_once(std::vector<FileResult>& files);

}  // namespace riglint
