// The checks need only positions, triangles, weights and morphs, so no other attribute is decoded.
#pragma once

#include "formats/gltf/buffers.hpp"
#include "rig/mesh.hpp"

namespace riglint::gltf {

/// All the triangles of a mesh's primitives as one mesh, with only the vertices that they use. It has a morph
/// for each of the file's targets, even if it has no triangles.
Mesh read_mesh(Buffers& buffers, const JsonValue& json, Extent extent);

bool has_lines_or_points(const JsonValue& mesh);

}  // namespace riglint::gltf
