// The first step of a pose: each node's own values and each parameter, from keys alone, before any constraint
// or deformer.
#pragma once

#include <map>

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// `property` is one of those that key a `Pivots`.
Vec3& pivot_named(Pivots& pivots, Property property);

void set_rest_values(const Rig& rig, Channels& values);

/// Lays a clip's tracks, and then its layers, over `values`.
void apply_keys(const Rig& rig, const Clip& clip, double time_s, Channels& values);

/// The scale of each node that has a track for it. `scratch` has the rest values before and after, so that
/// this takes time for the clip alone.
std::map<NodeId, Vec3> keyed_scales(const Rig& rig, const Clip& clip, double time_s, Channels& scratch);

}  // namespace riglint
