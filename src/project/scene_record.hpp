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

/// A repaired export has nodes that its scene lacks. This tells their findings as the scene's own nodes would
/// have them, so that the same picture has the same findings, waivers and fingerprints.
void use_scene_names(const Rig& rig, std::vector<Finding>& findings);

/// Names the control behind each finding's cause, with a remedy that fits it. The cause stays, and so the
/// fingerprint does.
void name_controls(const Rig& rig, std::vector<Finding>& findings);

}  // namespace riglint
