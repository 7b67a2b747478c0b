#pragma once

#include "formats/native/node_names.hpp"
#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// Appends one deformer, and the parameters that clips key, to a rig of any format.
void read_deformer(JsonValue json, const NodeNames& names, Rig& rig);
inline void read_deformer(JsonValue json, Rig& rig) { read_deformer(json, NodeNames(rig), rig); }

}  // namespace riglint::native
