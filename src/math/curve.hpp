// Every format's keys become one kind of curve, so that nothing after the reader asks how a file
// interpolates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace riglint {

/// How a curve goes from one key to the next. Exactly on a key, the value is always that key's.
enum class Interpolation : std::uint8_t {
  step,       // holds the first key
  step_next,  // takes the second key straight after the first
  linear,
  cubic,
};

/// The two inner points of one component's Bezier segment. Times are shares of the segment's length, and
/// values are absolute. With times of 1/3 and 2/3 this is a Hermite spline.
struct Handles {
  double out_time = 1.0 / 3;
  double out_value = 0;
  double in_time = 2.0 / 3;
  double in_value = 0;
};

/// Those of a straight line between two values.
inline Handles straight_handles(double from, double to) {
  return {.out_value = from + (to - from) / 3, .in_value = to - (to - from) / 3};
}

/// What a curve does before its first key, or after its last.
struct Extrapolation {
  enum class Mode : std::uint8_t {
    hold,
    absent,  // the curve gives no value there
    slope,
    repeat,
    mirror,      // every other copy reversed, the nearest first
    accumulate,  // each copy starts where the last one ended
  };
  Mode mode = Mode::hold;
  int copies = -1;  // after which the value reached is held; negative for no end
};

struct Curve {
  std::size_t width = 1;        // components per key
  std::vector<double> times_s;  // at least one, never falling; of equal times the last counts
  std::vector<double> values;   // key by key
  Interpolation interpolation = Interpolation::linear;
  std::vector<Interpolation> segments;  // one per key where they differ, else empty
  std::vector<Handles> handles;         // laid out as `values`; empty where no segment is cubic
  bool is_quaternion = false;           // unit x, y, z, w: linear segments follow the shorter arc
  Extrapolation before;
  Extrapolation after;
  /// One per key, or empty: the power that bends time on the way to the next. 1 leaves it even, more eases
  /// in, less eases out, a negative one does both, and 0 holds.
  std::vector<double> eases;
};

inline Interpolation interpolation_after(const Curve& curve, std::size_t key) {
  if (!curve.eases.empty() && curve.eases[key] == 0) return Interpolation::step;
  return curve.segments.empty() ? curve.interpolation : curve.segments[key];
}

inline bool is_cubic_after(const Curve& curve, std::size_t key) {
  return key + 1 < curve.times_s.size() && interpolation_after(curve, key) == Interpolation::cubic;
}

/// A curve of one key.
Curve constant_curve(std::vector<double> value);

Curve single_component(const Curve& curve, std::size_t component);

/// Writes `width` components, or leaves `out` as it is where the curve is absent.
void evaluate(const Curve& curve, double time_s, std::span<double> out);

}  // namespace riglint
