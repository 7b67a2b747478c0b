#pragma once

#include <string_view>
#include <vector>

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// What sets one "type" of deformer apart. A new one needs a row in `read_deformer_type` and the schema.
struct DeformerType {
  Deformer::Type type;
  /// Beside "name", "type", "node" and "clips".
  std::vector<std::string_view> keys;
  /// Reads the type's own numbers, once the deformer's stage and points are known.
  void (*read)(JsonValue json, const Rig& rig, Deformer& deformer);
};

DeformerType read_deformer_type(JsonValue json);

}  // namespace riglint::native
