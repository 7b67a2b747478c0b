#include "playback/outline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace riglint {
namespace {

constexpr int scanlines = 512;

struct Extent {
  Vec2 low{std::numeric_limits<double>::max()};
  Vec2 high{-std::numeric_limits<double>::max()};

  void add(const Vec2& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  [[nodiscard]] double size() const { return std::max(high.x - low.x, high.y - low.y); }
};

/// Where a scanline enters or leaves the region, and the next such place along the border.
struct BorderPoint {
  Vec2 at;
  std::size_t next = 0;
};

/// Adds the ends of each covered stretch of one scanline, from left to right. Cracks and slivers narrower
/// than `least_width` are left out.
void add_stretches(std::span<const ContourEdge* const> cut, double y, double least_width,
                   std::vector<BorderPoint>& points) {
  std::vector<std::pair<double, int>> crossings;
  crossings.reserve(cut.size());
  for (const ContourEdge* edge : cut) {
    const double along = (y - edge->y0) / (double{edge->y1} - edge->y0);
    crossings.emplace_back(edge->x0 + along * (double{edge->x1} - edge->x0),
                           edge->y1 < edge->y0 ? edge->weight : -edge->weight);
  }
  std::ranges::sort(crossings);
  const std::size_t first = points.size();
  int winding = 0;
  for (const auto& [x, change] : crossings) {
    const bool was_inside = winding > 0;
    winding += change;
    if ((winding > 0) == was_inside) continue;
    if (points.size() > first && x - points.back().at.x < least_width) {
      points.pop_back();
    } else {
      points.push_back({{x, y}});
    }
  }
  if ((points.size() - first) % 2 != 0) points.pop_back();
}

/// Joins the scanline that starts at `below` to the next, which starts at `above`. Between them the border
/// runs wherever just one of the two is covered, so their points pair up in order of x. The border climbs
/// through the left end of a stretch, which has an even index, and comes down through the right end.
void join_scanlines(std::vector<BorderPoint>& points, std::size_t below, std::size_t above) {
  std::vector<std::size_t> order(points.size() - below);
  std::iota(order.begin(), order.end(), below);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return points[i].at.x; });
  for (std::size_t i = 0; i < order.size(); i += 2) {
    const std::size_t a = order[i];
    const std::size_t b = order[i + 1];
    const bool leaves_a = (a % 2 == 0) == (a < above);
    points[leaves_a ? a : b].next = leaves_a ? b : a;
  }
}

std::vector<BorderPoint> scan_border(std::span<const ContourEdge> edges, const Extent& extent) {
  std::vector<const ContourEdge*> waiting;
  for (const ContourEdge& edge : edges) waiting.push_back(&edge);
  const auto bottom = [](const ContourEdge* edge) { return std::min(edge->y0, edge->y1); };
  std::ranges::sort(waiting, std::ranges::greater{}, bottom);

  std::vector<BorderPoint> points;
  std::vector<const ContourEdge*> cut;
  std::size_t below = 0;
  for (int line = 0; line <= scanlines; ++line) {  // the last passes over the top, and closes every ring
    const double y = extent.low.y + (line + 0.5) / scanlines * (extent.high.y - extent.low.y);
    for (; !waiting.empty() && bottom(waiting.back()) <= y; waiting.pop_back()) cut.push_back(waiting.back());
    std::erase_if(cut, [&](const ContourEdge* edge) { return std::max(edge->y0, edge->y1) <= y; });
    const std::size_t above = points.size();
    add_stretches(cut, y, extent.size() / (4 * scanlines), points);
    join_scanlines(points, below, above);
    below = above;
  }
  return points;
}

std::vector<Ring> rings_of(const std::vector<BorderPoint>& points) {
  std::vector<Ring> rings;
  std::vector<bool> taken(points.size());
  for (std::size_t start = 0; start < points.size(); ++start) {
    if (!taken[start]) rings.emplace_back();
    for (std::size_t i = start; !taken[i]; i = points[i].next) {
      taken[i] = true;
      rings.back().push_back(points[i].at);
    }
  }
  return rings;
}

double distance_to_segment(const Vec2& point, const Vec2& from, const Vec2& to) {
  const Vec2 span = to - from;
  const double along = from == to ? 0 : glm::dot(point - from, span) / glm::dot(span, span);
  return glm::distance(point, from + std::clamp(along, 0.0, 1.0) * span);
}

/// By Douglas and Peucker's method.
Ring simplified(const Ring& ring, double tolerance) {
  Ring kept;
  std::vector<std::pair<std::size_t, std::size_t>> pending{{0, ring.size()}};
  while (!pending.empty()) {
    const auto [first, last] = pending.back();
    pending.pop_back();
    std::size_t farthest = first;
    double most = tolerance;
    for (std::size_t i = first + 1; i < last; ++i) {
      const double distance = distance_to_segment(ring[i], ring[first], ring[last % ring.size()]);
      if (distance > most) {
        most = distance;
        farthest = i;
      }
    }
    if (farthest == first) {
      kept.push_back(ring[first]);
    } else {
      pending.emplace_back(farthest, last);
      pending.emplace_back(first, farthest);
    }
  }
  return kept;
}

/// Returns how many points are left.
std::size_t simplify(std::vector<Ring>& rings, double tolerance) {
  for (Ring& ring : rings) ring = simplified(ring, tolerance);
  std::erase_if(rings, [](const Ring& ring) { return ring.size() < 3; });
  std::size_t points = 0;
  for (const Ring& ring : rings) points += ring.size();
  return points;
}

}  // namespace

std::vector<Ring> trace_outline(std::span<const ContourEdge> edges, std::size_t most_points) {
  Extent extent;
  for (const ContourEdge& edge : edges) {
    extent.add({edge.x0, edge.y0});
    extent.add({edge.x1, edge.y1});
  }
  if (!(extent.low.x < extent.high.x && extent.low.y < extent.high.y)) return {};
  std::vector<Ring> rings = rings_of(scan_border(edges, extent));
  double tolerance = extent.size() / 700;
  while (simplify(rings, tolerance) > most_points) tolerance *= 1.5;
  return rings;
}

}  // namespace riglint
