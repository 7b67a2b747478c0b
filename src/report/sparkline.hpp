#pragma once

#include <span>
#include <string>

namespace riglint {

/// A curve in block characters, at most `width` wide. Where frames share a column it shows the one farthest
/// from the first, so that a one-frame squash is never averaged away.
std::string sparkline(std::span<const double> values, std::size_t width = 60);

}  // namespace riglint
