#pragma once

#include "playback/playback.hpp"
#include "report/json_text.hpp"

namespace riglint {

/// As recording.js reads it.
Json recording_json(const Recording& recording);

}  // namespace riglint
