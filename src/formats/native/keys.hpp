// Keys as people write them by hand: a frame, a value and perhaps an easing.
#pragma once

#include <cstddef>
#include <functional>

#include "math/affine.hpp"
#include "math/curve.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// How the values of one property are written. `read` fills the first `width` components.
struct ValueForm {
  int width = 1;
  std::function<Vec3(JsonValue)> read;
};

/// The curve through a track's "keys".
Curve read_curve(JsonValue track, const ValueForm& form, double fps);

/// The handles of a named or a Bezier easing, with values as shares of the change.
Handles easing_shares(JsonValue easing);

}  // namespace riglint::native
