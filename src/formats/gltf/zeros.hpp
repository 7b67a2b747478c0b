// A crash or an unfinished copy leaves a file of the right size whose end is zeros. glTF has no checksum,
// and zeros are sound numbers, so the damage shows only in what they stand for.
#pragma once

#include "formats/gltf/buffers.hpp"
#include "rig/rig.hpp"

namespace riglint::gltf {

/// Fails where the zeros that end a buffer cannot be meant. Adds a notice where they seldom are, and for
/// nodes whose rotation is all zeros.
void check_zeros(Buffers& buffers, Rig& rig);

}  // namespace riglint::gltf
