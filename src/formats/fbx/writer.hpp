#pragma once

#include "formats/fbx/record.hpp"
#include "rig/origin.hpp"

namespace riglint::fbx {

/// The program that wrote a file.
Program find_writer(const Record& root);

}  // namespace riglint::fbx
