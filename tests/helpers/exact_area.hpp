#pragma once

#include <polyclipping/clipper.hpp>

#include <array>
#include <cmath>
#include <span>

#include "math/triangulate.hpp"

namespace riglint::testing {

/// The area of the triangles' union on the plane of two axes, by Clipper, on a grid of 1e-7.
inline double exact_union_area(std::span<const Vec3f> points, std::span<const Triangle> triangles,
                               std::array<int, 2> axes) {
  constexpr double grid = 1e7;
  ClipperLib::Clipper clipper;
  for (const Triangle& triangle : triangles) {
    ClipperLib::Path path;
    for (const std::uint32_t corner : triangle) {
      path.emplace_back(std::llround(points[corner][axes[0]] * grid),
                        std::llround(points[corner][axes[1]] * grid));
    }
    if (!ClipperLib::Orientation(path)) ClipperLib::ReversePath(path);
    clipper.AddPath(path, ClipperLib::ptSubject, true);
  }
  ClipperLib::Paths outlines;
  clipper.Execute(ClipperLib::ctUnion, outlines, ClipperLib::pftNonZero, ClipperLib::pftNonZero);
  double area = 0;
  for (const ClipperLib::Path& outline : outlines) area += ClipperLib::Area(outline);
  return area / (grid * grid);
}

}  // namespace riglint::testing
