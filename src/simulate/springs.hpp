// A spring is a damped tip that trails its node. It is stepped by its closed form, so no stiffness makes it
// unstable.
#pragma once

#include <vector>

#include "simulate/stages.hpp"

namespace riglint {

/// Plays each spring that runs in a clip of so many frames. A loop starts in its steady state, and any other
/// clip with the springs at rest.
std::vector<SpringLags> bake_springs(const Rig& rig, const Clip& clip, std::size_t frames);

/// Shifts or turns each sprung node, and all below it, as one rigid piece.
void apply_springs(const Moment& moment, Pose& pose);

}  // namespace riglint
