// The one list of formats. Loading, editing, searching and their messages all walk it, so a new format is a
// folder that defines a `Format`, and a line here.
#pragma once

#include <span>

#include "formats/source.hpp"

namespace riglint {

/// In the order in which they are tried.
std::span<const Format* const> all_formats();

/// Those whose rigs are judged by other defaults than the checks' own.
std::span<const Origin> origins_with_own_limits();

}  // namespace riglint
