#pragma once

#include "formats/source.hpp"

namespace riglint {

/// FBX 6100 and 7x00, binary and ASCII.
extern const Format fbx_format;

}  // namespace riglint
