// A deformer acts either in its node's scale, which children inherit and may be sheared by, or as one pass
// over the finished world matrices.
#pragma once

#include "rig/rig.hpp"
#include "simulate/pose.hpp"

namespace riglint {

struct Moment;

/// Puts each node deformer into its node's scale, and places the nodes again.
void apply_node_deformers(const Moment& moment, Pose& pose);

/// Fills `pose.passes` and `pose.after_passes`. Smears come last.
void apply_world_passes(const Moment& moment, Pose& pose);

/// From 0 to 1, for any deformer but a squash.
double strength_of(const Deformer& deformer, const Pose& pose);

}  // namespace riglint
