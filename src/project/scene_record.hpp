// Reads what the Blender add-on recorded of a scene. integrations/blender/riglint_blender/records.py
// describes the file.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "rig/rig.hpp"
#include "support/files.hpp"

namespace riglint {

/// Sets `Rig::scene` on a scene's export. A clip that the scene plays and the export lacks is added, with no
/// keys. Without `keeps_clips`, others will take the place of the export's.
void attach_scene(Rig& rig, const Path& record, bool keeps_clips);

/// An empty rig for which the checks that need a viewport are not idle.
Rig compared_scene();

/// Names the control behind each finding's cause, with a remedy that fits it. The cause stays, and so the
/// fingerprint does.
void name_controls(const Rig& rig, std::vector<Finding>& findings);

}  // namespace riglint
