// A recording is one clip as the HTML report shows it: outlines for each frame, a mark on each finding, and
// the plots below.
#pragma once

#include <span>

#include "lint/settings.hpp"
#include "measure/clip_run.hpp"
#include "playback/playback.hpp"

namespace riglint {

/// How much of a clip to record.
struct RecordingDetail {
  std::size_t picture_budget = 0;  // what its pictures may weigh
  bool every_plot = true;          // else only those that a check fills as it observes
};

/// Records a clip's plots and pictures. A clip too long for its budget keeps the frames that its findings
/// name, and an even spread of the others. `findings` are the clip's, worst first.
Recording record_clip(ClipRun& run, const RigSettings& settings, std::span<const Finding* const> findings,
                      const RecordingDetail& detail);

}  // namespace riglint
