#pragma once

#include <vector>

#include "lint/result.hpp"

namespace riglint {

/// What the HTML report draws of one file.
struct Playback {
  std::vector<ClipResult> clips;
};

}  // namespace riglint
