// A glTF channel names a node's property, or any value by a pointer. Those that move what is drawn become
// tracks.
#pragma once

#include <span>

#include "formats/gltf/buffers.hpp"
#include "formats/gltf/nodes.hpp"

namespace riglint::gltf {

/// Adds a clip for each animation, at its inferred frame rate.
void read_animations(Buffers& buffers, std::span<NodeLink> links, Rig& rig);

}  // namespace riglint::gltf
