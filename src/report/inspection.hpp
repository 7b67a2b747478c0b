#pragma once

#include <string>

#include "rig/rig.hpp"

namespace riglint {

/// What `riglint inspect` prints: the node tree, clips, scaled nodes and contacts.
std::string inspection_text(const Rig& rig, std::string_view path);

}  // namespace riglint
