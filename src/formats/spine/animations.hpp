// A Spine animation is a set of timelines for bones, slots and constraints. Each becomes a track on a node or
// a parameter.
#pragma once

#include "formats/spine/constraints.hpp"
#include "formats/spine/shapes.hpp"
#include "formats/spine/skeleton.hpp"

namespace riglint::spine {

/// Adds to each slot's `shown_keys` those that the animations give it.
void gather_shown_keys(Skeleton& skeleton);

/// Turns every animation into a clip of the rig.
void read_animations(Skeleton& skeleton, const Constraints& constraints, Shapes& shapes);

/// Gives them to the clips that have been read.
void read_draw_orders(Skeleton& skeleton);

}  // namespace riglint::spine
