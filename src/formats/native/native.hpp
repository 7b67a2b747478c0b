#pragma once

#include "formats/source.hpp"

namespace riglint {

/// riglint's own JSON rigs and clip files. docs/native-format.md and schemas/rig.schema.json describe them,
/// and must change with this reader.
extern const Format native_format;

}  // namespace riglint
