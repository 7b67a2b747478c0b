// Repairs change only `.anim` files, and in those only the numbers and lines that must change. A clip holds
// each curve three times: as it plays, axis by axis for Unity's editor, and as a binding. All three are kept
// in step.
#pragma once

#include "formats/editor.hpp"

namespace riglint::unity {

extern const Editor editor;

}  // namespace riglint::unity
