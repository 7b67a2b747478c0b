// Recordings are most of a page's weight, so they have a compact form of their own, which is not public.
#pragma once

#include "playback/playback.hpp"
#include "report/json_text.hpp"

namespace riglint {

/// More would only make the page larger.
constexpr int plotted_digits = 4;

/// As recording.js reads it.
Json recording_json(const Recording& recording);

}  // namespace riglint
