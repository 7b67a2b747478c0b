#pragma once

#include <vector>

#include "support/files.hpp"

namespace riglint {

/// The other files that reading a rig would open, found or not: glTF buffers, and a native rig's clip files.
/// It decodes no mesh, and of a GLB reads only the JSON. Empty for a file that is broken or no rig.
std::vector<Path> files_named_by(const Path& rig);

}  // namespace riglint
