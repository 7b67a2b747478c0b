#pragma once

#include <cstdint>
#include <span>

#include "math/curve.hpp"

namespace riglint::fbx {

/// A key, and what it says of the segment that follows it.
struct Key {
  enum class Tangent : std::uint8_t { stored, automatic, tcb };

  double time_s = 0;
  double value = 0;
  Interpolation interpolation = Interpolation::linear;
  Tangent tangent = Tangent::stored;
  /// Per second. An automatic key keeps its bias in the first, and in the second of the key before it.
  double start_slope = 0;
  double end_slope = 0;
  /// The lengths of the handles, as shares of the segment.
  double start_weight = 1.0 / 3;
  double end_weight = 1.0 / 3;

  // For automatic tangents.
  bool flat_beside_equal = false;
  bool time_independent = false;
  bool no_overshoot = false;

  // For TCB tangents.
  double tension = 0;
  double continuity = 0;
  double bias = 0;
};

/// Works out automatic and TCB tangents. `keys` is not empty, and its times never fall.
Curve curve_through(std::span<const Key> keys);

}  // namespace riglint::fbx
