// Godot plays what its importer makes of a model, and one setting or one habit of the exporter spoils every
// clip alike. So each way in which the two differ is told once a file, on the clip that shows it most.
#pragma once

#include <string>
#include <vector>

#include "checks/check.hpp"

namespace riglint {

/// The kind of finding that the rate and the optimiser bring.
constexpr std::string_view import_loss_kind = "import";

/// Nothing for a rig that passes through no importer.
std::vector<Finding> find_import_differences(const RigRun& run, const Limits& limits);

/// Whether `fix` answers a finding with its first remedy's import settings, and with no edit to the model.
bool is_cured_on_import(const Finding& finding);

/// For a scale that `before` leaves on a node through `next`: puts first the import setting that stops it, or
/// adds to the first remedy, a key at rest, the one that it needs. `rig` is the one that `next` is of.
void add_left_over_settings(const Rig& rig, const Clip& before, const Clip& next, NodeId node,
                            std::vector<Remedy>& remedies);

/// The clip as Godot plays it.
SecondPose pose_after_import(const ClipRun& run, const Finding& finding);

/// Fills the curve of this name, for a clip that is imported.
constexpr std::string_view import_curve_name = "import_difference";
void measure_import_curve(ClipRun& run);

}  // namespace riglint
