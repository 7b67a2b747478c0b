// Godot reads from a clip's name whether it loops, and knows the clip by that name less the hint.
#pragma once

#include <string_view>

#include "rig/import_settings.hpp"

namespace riglint::importer {

/// By the settings for this clip, or else by its name in the file.
bool loops_in_godot(std::string_view name, const ImportSettings& settings);

}  // namespace riglint::importer
