// Shows a rig as riglint has read it, so that a user can tell a fault of the rig from one of the reading.
#pragma once

#include <string>

#include "lint/inspect.hpp"
#include "lint/result.hpp"

namespace riglint {

/// What `riglint inspect` prints: the node tree, clips, scaled nodes and contacts.
std::string inspection_text(const Rig& rig, const Inspection& found, std::string_view path,
                            const EngineUse& engine = {});

}  // namespace riglint
