// The area of a union of triangles follows from its contour edges alone, with no clipping of one polygon by
// another.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace riglint {

/// A directed edge that counts `weight` times. Edges that run counter-clockwise round a point raise its
/// winding number.
struct ContourEdge {
  float x0, y0, x1, y1;
  std::int32_t weight;
};

/// Measures where closed contours have a positive winding number, within 0.5%. It cuts them with scanlines,
/// is exact along each line, and adds lines until its own estimate of the error is small. Keeps its working
/// memory from call to call.
class WindingArea {
 public:
  /// Overwrites `edges`, which must be finite.
  double operator()(std::span<ContourEdge> edges);

 private:
  struct Bounds {
    float left, right, bottom, top;
  };
  /// The lines that an edge crosses.
  struct Span {
    const ContourEdge* edge;
    int first, end;
  };
  static constexpr std::size_t span_classes = 8;
  struct Estimate {
    double area = 0;
    double deviation = 0;         // of `area`, had the lines been placed at random
    double winding_integral = 0;  // as the lines see it
  };

  Estimate scan(std::span<const ContourEdge> edges, const Bounds& bounds, int lines);
  void cut(std::span<const ContourEdge> edges, const Bounds& bounds, int lines);
  std::int64_t covered_length(std::size_t first, std::size_t count);

  std::array<std::vector<Span>, span_classes> spans_;
  std::vector<std::uint32_t> line_ends_;   // where each line's crossings end
  std::vector<std::int32_t> crossing_xs_;  // in steps across the bounds
  std::vector<std::int32_t> crossing_weights_;
  std::vector<std::int64_t> sorted_;
};

}  // namespace riglint
