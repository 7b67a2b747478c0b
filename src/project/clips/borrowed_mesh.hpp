// A clip file that nobody has linked is played on the mesh that it is found to belong to. It stays the file
// that is linted, under its own names, so its fingerprints, baseline entries and waivers hold either way.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

/// Not where the user has said which files go together.
bool looks_for_mesh(const Target& target, const LintOptions& options);

/// None unless it `looks_for_mesh`.
FoundMesh mesh_for(const Target& target, const LintOptions& options);

/// Puts the rig of a clip file on that mesh, if it fits, and says so in a notice. Fails if the mesh cannot be
/// read.
void borrow_mesh(Rig& rig, const Target& target, const FoundMesh& mesh);

/// Takes out the faults of a borrowed mesh's rest pose, which are its own file's unless only these clips show
/// them, and gives each cause its path in the clip file.
void keep_own_findings(const Rig& rig, std::vector<Finding>& findings);

/// The mesh has other clips that are not seen from here, so only its family can repair that.
bool is_mended_in_borrowed_mesh(const Rig& rig, const Finding& finding);

}  // namespace riglint
