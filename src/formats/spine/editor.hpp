#pragma once

#include "formats/editor.hpp"

namespace riglint {

/// It edits the translate, rotate and scale keys of bones, as the export's own version writes them.
extern const Editor spine_editor;

}  // namespace riglint
