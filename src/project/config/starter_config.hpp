#pragma once

#include <string>
#include <string_view>

#include "rig/rig.hpp"

namespace riglint {

/// A `riglint.toml` that is all comments: the main settings at their defaults.
std::string starter_config_text();

/// A `[[contact]]` table for a rig at `relative_path`.
std::string contact_table_text(const Rig& rig, const NodePoint& contact, std::string_view relative_path);

}  // namespace riglint
