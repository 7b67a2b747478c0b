#pragma once

#include <span>

#include "formats/gltf/buffers.hpp"
#include "formats/gltf/nodes.hpp"

namespace riglint::gltf {

/// Adds a clip for each animation, at its inferred frame rate.
void read_animations(Buffers& buffers, std::span<NodeLink> links, Rig& rig);

}  // namespace riglint::gltf
