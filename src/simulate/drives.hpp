// An engine stretches a part by how far it went since the last drawing, and squashes it where a fall stops
// short. This does the same, drawing by drawing.
#pragma once

#include "simulate/baked.hpp"

namespace riglint {

/// Fills `baked.drives` for each deformer that follows motion, given the drawings and the springs.
void bake_drives(const Rig& rig, const Clip& clip, Baked& baked);

}  // namespace riglint
