#pragma once

#include "rig/mesh.hpp"

/// Meshes that reach from -1 to 1 on each of their axes, with a vertex exactly at each end of a round one.
/// Triangles wind counter-clockwise, seen from outside or from +z.
namespace riglint::native {

Mesh unit_square();
Mesh unit_cube();
Mesh unit_disc();
Mesh unit_sphere();

}  // namespace riglint::native
