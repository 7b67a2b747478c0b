// FBX keys store a kind of tangent as well as slopes. Here each becomes a segment that plays as it does in
// Autodesk's SDK.
#pragma once

#include <optional>

#include "formats/fbx/record.hpp"
#include "math/curve.hpp"

namespace riglint::fbx {

/// Of `KeyAttrFlags`.
namespace flag {
constexpr std::int64_t step = 0x2;
constexpr std::int64_t linear = 0x4;
constexpr std::int64_t cubic = 0x8;
constexpr std::int64_t step_to_next = 0x100;
constexpr std::int64_t tcb = 0x200;
constexpr std::int64_t stored = 0x400;
constexpr std::int64_t broken = 0x800;
constexpr std::int64_t flat_beside_equal = 0x1000;
constexpr std::int64_t time_independent = 0x2000;
constexpr std::int64_t no_overshoot = 0x4000;
constexpr std::int64_t start_weight = 0x1000000;
constexpr std::int64_t end_weight = 0x2000000;
}  // namespace flag

struct ReadCurve {
  std::optional<Curve> curve;  // nothing where there is no key; one key where the value never changes
  bool is_damaged = false;     // some keys could not be read, and the curve is made of the others
};

/// From an `AnimationCurve`, or from a `Channel` of version 6100.
ReadCurve read_curve(const Record& record, double ticks_per_second);

}  // namespace riglint::fbx
