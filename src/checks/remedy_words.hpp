// Checks say which edit would mend a fault. Each program has its own menus for that edit, so the sentence is
// made apart, from one table.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// Gives a finding its remedies, best first, and the sentence that tells them in the words of the program
/// that made the rig.
void set_remedies(Finding& finding, const Rig& rig, std::vector<Remedy> remedies);

/// The one in which a finding is mended.
Program program_for(const Rig& rig, const Finding& finding);

}  // namespace riglint
