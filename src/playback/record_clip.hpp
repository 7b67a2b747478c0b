#pragma once

#include <span>

#include "measure/clip_run.hpp"
#include "playback/playback.hpp"
#include "project/config/config.hpp"

namespace riglint {

/// Records a clip's plots, and pictures that weigh about `picture_budget` at most. A clip too long for that
/// keeps its findings' worst frames and an even spread of the others. `findings` are the clip's, worst first.
Recording record_clip(ClipRun& run, const RigSettings& settings, std::span<const Finding* const> findings,
                      std::size_t picture_budget);

}  // namespace riglint
