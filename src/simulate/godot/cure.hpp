// With the optimiser off, an import is exact on every frame that it samples. So the cure is a rate at which
// each clip's own frames are among the samples.
#pragma once

#include <cstdint>

#include "rig/rig.hpp"

namespace riglint {

/// For the clips of one file, which must have import settings: its present rate if that serves, and else the
/// least that does. Where none up to the most that Godot's editor offers would, the one that serves most.
double exact_import_fps(const Rig& rig, std::uint32_t document);

}  // namespace riglint
