#pragma once

#include <string>

#include "formats/source.hpp"

namespace riglint::gltf {

/// For the buffers, the images, and whatever an extension names by a `uri`.
std::string relinked(const Source& source, const Relink& relink);

}  // namespace riglint::gltf
