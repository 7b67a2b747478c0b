#pragma once

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// Fills `rig.nodes` from the file's "nodes", parents first. Their shapes are left for `read_shapes`.
void read_nodes(JsonValue list, Rig& rig);

}  // namespace riglint::native
