// Godot has hundreds of classes of node, and add-ons bring more. All that matters here is which space a node
// lives in, which its class's name mostly tells, and otherwise its properties do.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/godot/text.hpp"

namespace riglint::godot {

enum class Space : std::uint8_t {
  none,  // it has no transform
  flat,
  solid,
  ui,
};

Space space_of(std::string_view type, const Section& node);

}  // namespace riglint::godot
