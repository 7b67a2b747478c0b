#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rig/clip.hpp"
#include "rig/node.hpp"

namespace riglint {

/// A point that scale must not move.
struct Contact {
  enum class Kind : std::uint8_t {
    floor,  // stays at the floor's height, and may slide or roll
    pinned,
  };

  std::string name;
  Kind kind = Kind::floor;
  NodePoint point;
  std::vector<std::string> clips;  // names or globs; empty for all
  /// At the authored rate. When empty, a pinned contact holds throughout, and a floor contact wherever it is
  /// on the floor at rest scale.
  std::vector<FrameRange> frames;
};

/// The kind of contact that a node or point marks by its name, CONTACT_* or PIN_*, if any.
std::optional<Contact::Kind> marked_contact(std::string_view name);

}  // namespace riglint
