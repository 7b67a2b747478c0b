// The checks see a squash in code as one more scale. But it is the game that must change, and not the rig,
// and it is held only so that every pose is tried.
#pragma once

#include <vector>

#include "checks/finding.hpp"
#include "measure/rig_facts.hpp"

namespace riglint {

/// Drops what is said of how long such a squash lasts, and gives its other findings remedies for the game.
void advise_on_code_squashes(const RigFacts& facts, std::vector<Finding>& findings);

}  // namespace riglint
