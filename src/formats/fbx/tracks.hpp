// FBX animates each component of a property by itself. Here a take's curves become the tracks of a clip.
#pragma once

#include <array>

#include "formats/fbx/import.hpp"

namespace riglint::fbx {

/// One animated property, as either version of the format gives it.
struct Animated {
  struct Component {
    const Record* keys = nullptr;
    std::optional<double> fallback;  // its value where it has no keys
  };
  const Object* object = nullptr;
  std::string_view property;
  std::array<Component, 3> components;  // only the first, for a single number
};

/// Turns animated properties into tracks, and passes over those that move nothing, such as colours.
class TrackReader {
 public:
  TrackReader(Import& import, double ticks_per_second)
      : import_(import), ticks_per_second_(ticks_per_second) {}

  /// With `is_additive`, a component that has no value at all adds nothing; else it keeps its static value.
  void append(const Animated& animated, bool is_additive, std::vector<Track>& out);

  /// A percentage, as a curve from 0 to 1.
  Curve read_share(const Animated& animated, double fallback_percent);

 private:
  Curve read_component(const Animated& animated, std::size_t component, double fallback);
  void note_if_geometry_moves(const Animated& animated);

  Import& import_;
  double ticks_per_second_;
  double key_count_ = 0;
};

}  // namespace riglint::fbx
