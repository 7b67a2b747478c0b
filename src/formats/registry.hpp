#pragma once

#include <span>

#include "formats/source.hpp"

namespace riglint {

/// In the order in which they are tried.
std::span<const Format* const> all_formats();

struct Editor;

/// Null for a format that is not rewritten.
const Editor* editor_of(FileFormat format);

}  // namespace riglint
