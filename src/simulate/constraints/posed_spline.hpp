#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "rig/constraint.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// A spline in the world, measured so that it can be walked by distance. Reuse one, and it allocates nothing.
class PosedSpline {
 public:
  struct Sample {
    Vec2 point{0.0};
    Vec2 heading{1, 0};  // of any length
  };

  /// `spline` must outlive the calls that follow.
  void place(const Spline& spline, const Pose& pose);

  [[nodiscard]] double length() const { return totals_.back(); }
  /// A closed spline goes round again, and an open one runs straight on past its ends.
  [[nodiscard]] Sample at(double distance) const;

 private:
  using Cubic = std::array<Vec2, 4>;

  void place_vertices(const Pose& pose);
  [[nodiscard]] Cubic curve(std::size_t index) const;

  const Spline* spline_ = nullptr;
  std::vector<Vec2> morphed_;   // as `Mesh::positions`
  std::vector<Vec2> vertices_;  // in the world
  std::vector<double> totals_;  // the length up to the end of each curve
};

}  // namespace riglint
