// A mesh is read once, however many nodes show it. Each showing is a part.
#pragma once

#include <span>

#include "formats/gltf/buffers.hpp"
#include "formats/gltf/nodes.hpp"

namespace riglint::gltf {

/// Adds a part for each node in the scene that shows triangles, with its skin and its morph weights.
void read_parts(Buffers& buffers, Extent extent, std::span<NodeLink> links, Rig& rig);

}  // namespace riglint::gltf
