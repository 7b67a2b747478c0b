// Godot keeps a model's import settings beside it, in MODEL.import, and reads them again on each export. So a
// cure that is written there lasts, and the model stays as it is.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "formats/godot/text.hpp"
#include "rig/import_settings.hpp"

namespace riglint::godot {

/// Nothing for a format that Godot does not import as a scene.
std::optional<ImportSettings> default_import_settings(const Origin& origin);

/// Lays the settings of a `.import` over `settings`, whose `player` must be set. Returns false where it has
/// Godot keep or skip the file, and not import it. Fails with "line N: ..." on a value out of range.
bool read_import_file(const TextFile& file, ImportSettings& settings);

/// The same for what project.godot gives a model that has no `.import` yet.
void read_import_defaults(const TextFile& project, ImportSettings& settings);

/// The bytes of a `.import`, with these settings, each as "animation/fps=24". Those of tracks and of the
/// optimiser are the player's. All else stays as it is written.
std::string with_import_settings(std::string bytes, const std::string& player,
                                 std::span<const std::string> settings);

}  // namespace riglint::godot
