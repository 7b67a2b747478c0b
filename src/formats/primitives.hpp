#pragma once

#include "rig/mesh.hpp"

/// Meshes that reach from -1 to 1 on each of their axes, with a vertex exactly at each end of a round one.
/// Triangles wind counter-clockwise, seen from outside or from +z.
namespace riglint {

Mesh unit_square();
Mesh unit_cube();
Mesh unit_disc();
Mesh unit_sphere();

/// These two stand along y, about the origin. A capsule's height includes its caps.
Mesh cylinder_mesh(double top_radius, double bottom_radius, double height);
Mesh capsule_mesh(double radius, double height);

}  // namespace riglint
