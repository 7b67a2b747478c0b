// Blending matrices thins a twisted joint, and blending dual quaternions does not. They hold no scale, so
// that is blended apart and applied first.
#pragma once

#include <span>

#include "simulate/surface.hpp"

namespace riglint {

/// Moves each linearly skinned point in `out` towards its dual-quaternion place, by the vertex's share.
void mix_in_dual_quaternions(const WeldedMesh& mesh, std::span<const Affine> world_from_mesh,
                             std::span<const Float4> positions, Float4* out);

}  // namespace riglint
