#pragma once

#include "formats/source.hpp"

namespace riglint {

/// JSON exports of Spine 3.8 to 4.3.
extern const Format spine_format;

}  // namespace riglint
