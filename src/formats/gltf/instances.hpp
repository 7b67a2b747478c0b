#pragma once

#include "formats/gltf/buffers.hpp"
#include "rig/rig.hpp"

namespace riglint::gltf {

/// Replaces each part that EXT_mesh_gpu_instancing copies with one for each instance, on a new child of its
/// node. Those children come after all of the file's nodes, in the rig and by `Node::file_index`.
void read_instances(Buffers& buffers, Rig& rig);

}  // namespace riglint::gltf
