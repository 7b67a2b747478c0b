// Exporters key every channel of every bone, so a track means nothing until it leaves the rest value. These
// read that from the keys alone, with no pose.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace riglint {

/// For a track of a node's property.
bool leaves_rest(const Rig& rig, const Track& track);

/// Whether it turns a node of a 2D rig by half a turn or more. A snap to face the other way is no turn.
bool spins(const Rig& rig, const Track& track);

/// Marks each parameter that the clip may take off its rest value.
void mark_parameters_off_rest(const Rig& rig, const Clip& clip, std::vector<bool>& marked);

/// A weight within this of its rest value is at rest.
constexpr double rest_weight_noise = 1e-4;

}  // namespace riglint
