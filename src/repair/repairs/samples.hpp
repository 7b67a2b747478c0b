// A new track must follow other tracks at any frame rate, and may add no key off their frames: a finer grid
// would change the rate that is inferred from the keys. So it steps where they step, and curves where they
// curve.
#pragma once

#include <span>
#include <vector>

#include "rig/edits.hpp"

namespace riglint {

/// The moments at which a new track's values are needed.
class Samples {
 public:
  /// With no clip, the one moment of the rest pose.
  Samples(const Clip* clip, std::span<const Track* const> followed);

  [[nodiscard]] const std::vector<double>& times_s() const { return times_s_; }

  /// Through one value for each moment. It is linear unless that would stray by over `tolerance`, and has one
  /// key where the values are all the same.
  [[nodiscard]] Curve curve(std::span<const double> values, std::size_t width, double tolerance) const;
  [[nodiscard]] Track track(Property property, NodeId node, std::span<const Vec3> values, double tolerance,
                            int width = 3) const;

 private:
  /// From one key to the next, by their places in `times_s_`.
  struct Piece {
    std::size_t from;
    std::size_t to;
    bool is_step;
    bool has_thirds;  // the two moments between, through which a cubic is laid
  };

  void add_piece(double to_s, bool is_step, bool may_curve);

  std::vector<double> times_s_;
  std::vector<Piece> pieces_;
};

/// For a format that `ramps_steps`. Where any new track of a clip must ramp, they all do, so that no moment
/// finds one of them stepped and another halfway.
void ramp_steps_together(std::span<Edit> edits);

}  // namespace riglint
