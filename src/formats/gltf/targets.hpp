// What an animation channel keys. It names a node and a path, or has a JSON pointer by KHR_animation_pointer.
#pragma once

#include <cstddef>
#include <optional>

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::gltf {

struct Target {
  Property property = Property::translation;
  bool is_mesh = false;               // else a node; a mesh has only weights
  std::size_t index = 0;              // of that node or mesh in the file, and within range
  std::optional<std::size_t> weight;  // where only one of the morph weights is keyed
};

/// Nothing where the channel keys anything but a node's transform, or morph weights. Where that could still
/// change geometry, `rig.unsimulated` says so.
std::optional<Target> read_target(const JsonValue& root, const JsonValue& target, Rig& rig);

}  // namespace riglint::gltf
