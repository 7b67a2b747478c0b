// One reader serves a native rig's deformers and the tables of riglint.toml, so that both mean the same.
#pragma once

#include <string_view>
#include <vector>

#include "formats/native/keys.hpp"
#include "formats/native/node_names.hpp"
#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// Appends one deformer, and the parameter that clips key, to a rig of any format. `other_keys` are let
/// through for the caller to read.
void read_deformer(JsonValue json, const NodeNames& names, Rig& rig,
                   std::vector<std::string_view> other_keys = {});

/// How a deformer's "amount" or "strength" is written.
ValueForm deformer_value_form(std::string_view property);

/// Each value in a deformer that should name a node.
std::vector<JsonValue> nodes_named_by(JsonValue deformer);

}  // namespace riglint::native
