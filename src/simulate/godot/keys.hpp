// One track as Godot holds it: values in 32 bits, at times in 64. The optimiser compares values that are
// close, so the rounding decides which keys stay.
#pragma once

#include <glm/ext/vector_float4.hpp>

#include <cstdint>
#include <vector>

#include "rig/import_settings.hpp"

namespace riglint::importer {

/// A weight in x, a position or scale in x, y and z, or a quaternion.
using Value = glm::vec4;

struct Key {
  double time_s = 0;
  Value value{0.0F};
};

struct KeyTrack {
  enum class Kind : std::uint8_t { vector, rotation, weight };
  Kind kind = Kind::vector;
  bool is_stepped = false;
  std::vector<Key> keys;

  /// At the end. It takes the place of a last key at the same time.
  void add(double time_s, const Value& value);
};

/// Two times this near are the same.
double time_slack_s(double time_s);

/// Summed from x to w, as Godot does.
inline float dot(const Value& a, const Value& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

Value normalised(const Value& value);

/// Between two keys of a linear track.
Value blend(KeyTrack::Kind kind, const Value& from, Value to, float share);

/// Drops each key that Godot's optimiser takes to lie on the way between its neighbours.
void optimise(KeyTrack& track, const OptimiserLimits& limits);

}  // namespace riglint::importer
