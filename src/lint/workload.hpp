// A small file can ask for a vast amount of work, as frames times vertices. So the work is estimated before
// any of it is done.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "rig/rig.hpp"

namespace riglint {

class Islands;

/// The work in one frame, for the rig and for the keys of a clip. A step is about that of moving one vertex.
double steps_per_frame(const Rig& rig);
double steps_per_frame(const Clip& clip);

/// Fails where playing these clips would take hours, though each count is within its own limit. It goes by
/// the rig and never by the clock, so that a file is refused on every machine or on none. Each clip is
/// played only on the islands that it moves, unless `curves` of the whole are asked for.
void require_bearable_work(const Islands& islands, std::span<const std::size_t> clips,
                           std::optional<double> fps, bool curves);
/// The same for a rig that is played whole.
void require_bearable_work(const Rig& rig, std::span<const std::size_t> clips, std::optional<double> fps);

}  // namespace riglint
