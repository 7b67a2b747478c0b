// A controller is read only for which clips it can play, and for what its states say about each. Every clip
// is then played alone, whatever its speed, layer or blend.
#pragma once

#include <vector>

#include "formats/unity/project.hpp"

namespace riglint::unity {

struct ClipUse {
  Reference clip;
  bool is_default = false;      // it plays first, on the base layer
  bool always_exits = true;     // each of its states leaves at an exit time, on no condition
  bool writes_defaults = true;  // each of its states does
};

/// Through sub-machines, blend trees and override controllers. Each clip comes once, in the order of its
/// states.
std::vector<ClipUse> clips_of_controller(Project& project, const Reference& controller);

/// Adds a use, or joins it to an earlier one of the same clip.
void add_use(std::vector<ClipUse>& uses, const ClipUse& use);

}  // namespace riglint::unity
