#pragma once

#include <optional>

#include "checks/describe.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// A clip whose size ratio ends more than `limit` from where it began, and farther from 1. Only the first and
/// last frames need a silhouette, unless there is a finding.
std::optional<Finding> find_drift(ClipRun& run, double limit);

}  // namespace riglint
