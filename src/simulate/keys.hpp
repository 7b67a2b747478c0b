#pragma once

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

void set_rest_values(const Rig& rig, Channels& values);

/// Lays a clip's tracks, and then its layers, over `values`.
void apply_keys(const Rig& rig, const Clip& clip, double time_s, Channels& values);

}  // namespace riglint
