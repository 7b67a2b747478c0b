// What the checks must know of any Spine rig.
#pragma once

#include <array>

#include "rig/origin.hpp"
#include "rig/scale.hpp"

namespace riglint {

/// Spine's animators see their skew in the editor and keep much of it, and often scale a whole selection of
/// bones. docs/measurements.md gives what these limits flag on public rigs.
inline constexpr auto spine_limits = std::to_array<DefaultLimit>({
    {"shear", "warn", 10},
    {"shear", "error", 30},
    {"shear", "min_share", 0.01},
    {"shear", "pop_scale", popping_share},
    {"shear", "brief_frames", 3},
    {"shear", "foreshortening", 0.6},
    {"shear", "weighted_error", 0},
    {"area-drift", "double_scale", 0.05},
    {"area-drift", "double_scale_match", 0.5},
    {"area-drift", "double_scale_error", 0},
    {"anchor-displacement", "inferred_share", 0.5},
});

inline constexpr Origin spine_origin{
    .program = Program::spine, .runtime = "Spine", .default_limits = spine_limits};

}  // namespace riglint
