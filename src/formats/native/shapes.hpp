#pragma once

#include "formats/native/node_names.hpp"
#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// Adds the shapes of the file's "nodes", which `read_nodes` has read, and binds weighted meshes at rest.
void read_shapes(JsonValue nodes, const NodeNames& names, Rig& rig);

}  // namespace riglint::native
