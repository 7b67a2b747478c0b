#pragma once

#include "simulate/baked.hpp"

namespace riglint {

/// Fills `baked.drives` for each deformer that follows motion, given the drawings and the springs.
void bake_drives(const Rig& rig, const Clip& clip, Baked& baked);

}  // namespace riglint
