#pragma once

#include "formats/source.hpp"

namespace riglint {

/// glTF 2.0, as JSON or as GLB.
extern const Format gltf_format;

}  // namespace riglint
