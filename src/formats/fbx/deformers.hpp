// FBX keeps weights by bone and shapes by channel, in objects connected to a geometry. A `Mesh` wants both by
// vertex.
#pragma once

#include "formats/fbx/import.hpp"

namespace riglint::fbx {

/// Gives `mesh` its influences, and `part` its joints, which do not yet have a node's geometric transform.
void read_skin(Import& import, const Object& skin, Mesh& mesh, Part& part);

/// Gives `mesh` the shapes of a blend shape deformer, and `part` their parameters.
void read_blend_shape(Import& import, const Object& deformer, Mesh& mesh, Part& part);

/// The same for the shapes that older files keep inside the geometry.
void read_inline_shapes(Import& import, const Object& geometry, Mesh& mesh, Part& part);

/// A record's numbers, three at a time. Fails on one that is not finite.
std::vector<Vec3f> read_points(const Record& record);

}  // namespace riglint::fbx
