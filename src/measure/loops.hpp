// Few formats say which clips repeat. A clip is a loop if it is declared or named one (`is_known_loop`), or
// if nothing is said and its motion comes back to where it began.
#pragma once

#include "measure/clip_run.hpp"

namespace riglint {

bool is_loop(const ClipRun& run);

}  // namespace riglint
