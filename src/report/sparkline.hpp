// The shape of a curve tells a creep from a pop, even in a terminal.
#pragma once

#include <span>
#include <string>

namespace riglint {

/// A curve in block characters, short enough for a line. Where frames share a column it shows the one
/// farthest from the first, so that a one-frame squash is never averaged away.
std::string sparkline(std::span<const double> values);

}  // namespace riglint
