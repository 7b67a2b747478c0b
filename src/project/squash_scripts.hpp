// A squash that a script makes is in no clip, so a user who has not declared it would never hear of it. Only
// plain literals are looked for, line by line, and no script is run.
#pragma once

#include <string>
#include <vector>

#include "rig/rig.hpp"
#include "support/file_source.hpp"

namespace riglint {

/// A note for each node to which a script of the rig writes an uneven scale, unless a squash is declared.
std::vector<std::string> notes_on_scripts(const Files& files, const Rig& rig);

}  // namespace riglint
