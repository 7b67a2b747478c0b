// Unreal takes root motion and the sizes of physics bodies in the space of the skeleton's root. A root that
// carries a change of units draws as it should, and upsets both.
#pragma once

#include <optional>

#include "checks/check.hpp"

namespace riglint {

/// For a run of the rest pose: the skeleton whose root is farthest from 1, if by `limit` times or more.
std::optional<Finding> find_root_scale(const ClipRun& run, double limit);

Gauge root_scale_gauge(const ClipRun& run, const Limits& limits, const Finding& finding);

}  // namespace riglint
