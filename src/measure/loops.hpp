// Few formats say which clips repeat. A clip is a loop if it is declared or named one (`is_known_loop`), or
// if nothing is said and its motion comes back to where it began.
#pragma once

#include "measure/clip_run.hpp"

namespace riglint {

struct BodyPath;

bool is_loop(const ClipRun& run);

/// Whether one body's landings run across the clip's seam. Unlike `is_loop`, it minds scale, lets the body
/// travel sideways and goes by no name: a bounce across the screen repeats, though its pose does not.
bool path_loops(const ClipRun& run, const BodyPath& path);

}  // namespace riglint
