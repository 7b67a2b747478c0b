// FBX keys store a kind of tangent as well as slopes. Here each becomes a segment that plays as it does in
// Autodesk's SDK.
#pragma once

#include <optional>

#include "formats/fbx/record.hpp"
#include "math/curve.hpp"

namespace riglint::fbx {

struct ReadCurve {
  std::optional<Curve> curve;  // nothing where there is no key; one key where the value never changes
  bool is_damaged = false;     // some keys could not be read, and the curve is made of the others
};

/// From an `AnimationCurve`, or from a `Channel` of version 6100.
ReadCurve read_curve(const Record& record, double ticks_per_second);

}  // namespace riglint::fbx
