// Every engine agrees with the file about some scales: even ones, or those at rest. The cause of a difference
// is found by trial, with each suspect given such a scale in turn. So a static scale is blamed like a keyed
// one.
#pragma once

#include <cstdint>

#include "measure/engine_gap.hpp"

namespace riglint {

/// What the engine does to the cause.
enum class EngineFault : std::uint8_t { composes_per_axis, squares, inherits, drops_keys, drops_own_shear };

struct EngineCause {
  ScaleSource source;
  NodeId scaled = no_id;  // the node that it scales
  EngineFault fault = EngineFault::composes_per_axis;
};

/// `played` is the file's pose at that time, and `gap` how far the engine's is from it.
EngineCause find_engine_cause(const ClipRun& run, const PoseRules& rules, double time_s, const Pose& played,
                              const Displacement& gap);

}  // namespace riglint
