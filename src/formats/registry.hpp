#pragma once

#include <span>

#include "formats/source.hpp"

namespace riglint {

/// In the order in which they are tried.
std::span<const Format* const> all_formats();

}  // namespace riglint
