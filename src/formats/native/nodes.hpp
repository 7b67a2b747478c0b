// People list nodes in any order, and name their parents. A rig has parents first.
#pragma once

#include "formats/native/fields.hpp"
#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

constexpr Choices<Inherit, 3> inherit_modes{
    {{"full", Inherit::full}, {"none", Inherit::no_scale}, {"decompose", Inherit::decompose}}};

/// Fills `rig.nodes` from the file's "nodes", parents first. Their shapes are left for `read_shapes`.
void read_nodes(JsonValue list, Rig& rig);

}  // namespace riglint::native
