#include "playback/outline.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

namespace riglint {
namespace {

constexpr std::size_t most_points = 1200;

struct OutlineBounds {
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

/// An edge, as the scanlines that it crosses see it.
struct Crossing {
  float x;  // on the present line
  float x_on_first_line;
  float x_per_line;
  std::int16_t first_line;
  std::int16_t end_line;
  std::int32_t winding_change;
};

/// By counting, since a character has many more edges than there are lines.
std::vector<Crossing> last_to_start_first(std::span<const Crossing> crossings, int scanlines) {
  std::vector<std::size_t> ends(scanlines);
  for (const Crossing& crossing : crossings) ++ends[crossing.first_line];
  std::partial_sum(ends.rbegin(), ends.rend(), ends.rbegin());
  std::vector<Crossing> sorted(crossings.size());
  for (const Crossing& crossing : crossings) sorted[--ends[crossing.first_line]] = crossing;
  return sorted;
}

/// Cuts contours with scanlines from the bottom up, and links the ends of the covered stretches into a
/// border. Where no edge starts, ends or passes another, the border is straight, so those lines are left out:
/// a box takes a few lines, and not hundreds.
class BorderScan {
 public:
  BorderScan(std::span<const ContourEdge> edges, const OutlineBounds& extent, int scanlines)
      : scanlines_(scanlines),
        spacing_((extent.high.y - extent.low.y) / scanlines),
        first_y_(extent.low.y + spacing_ / 2),
        least_width_(extent.size() / (4 * fine_scanlines)) {
    // The first line above. The extent holds every edge, so the cast rounds a positive number down.
    const auto line_from = [&, lines_per_y = 1 / spacing_](double y) {
      return static_cast<std::int16_t>((y - first_y_) * lines_per_y + 1);
    };
    waiting_.reserve(edges.size());
    for (const ContourEdge& edge : edges) {
      const std::int16_t from = line_from(edge.y0);
      const std::int16_t to = line_from(edge.y1);
      if (from == to) continue;
      const double slope = (double{edge.x1} - edge.x0) / (double{edge.y1} - edge.y0);
      const std::int16_t first = std::min(from, to);
      const auto x = static_cast<float>(edge.x0 + (first_y_ + first * spacing_ - edge.y0) * slope);
      waiting_.push_back({x, x, static_cast<float>(slope * spacing_), first, std::max(from, to),
                          to < from ? edge.weight : -edge.weight});
    }
    waiting_ = last_to_start_first(waiting_, scanlines);
    cut_.reserve(waiting_.size());
    points_.reserve(64);
  }

  std::vector<BorderPoint> scan() && {
    std::size_t below = 0;
    for (int line = 0; line <= scanlines_; ++line) {  // the last passes over the top, and closes every ring
      const std::size_t above = points_.size();
      move_to(line);
      add_stretches(line);
      join_scanlines(below, above);
      below = above;
      const int last = last_line_like(line);
      if (last <= line + 1) continue;
      const std::size_t far = points_.size();
      move_to(last);
      add_stretches(last);
      // A crack may have opened or closed on the way.
      if (points_.size() - far != far - below) {
        points_.resize(far);
        continue;
      }
      for (std::size_t i = 0; below + i < far; ++i) link(below + i, far + i, far);
      below = far;
      line = last;
    }
    return std::move(points_);
  }

 private:
  void move_to(int line) {
    // Few edges change places from one line to the next, which suits an insertion sort.
    std::size_t kept = 0;
    for (Crossing crossing : cut_) {
      if (crossing.end_line <= line) continue;
      crossing.x =
          crossing.x_on_first_line + static_cast<float>(line - crossing.first_line) * crossing.x_per_line;
      std::size_t place = kept++;
      for (; place > 0 && cut_[place - 1].x > crossing.x; --place) cut_[place] = cut_[place - 1];
      cut_[place] = crossing;
    }
    // Those that start here are merged in from the right.
    auto starting = waiting_.end();
    while (starting != waiting_.begin() && starting[-1].first_line <= line) --starting;
    std::ranges::sort(starting, waiting_.end(), {}, &Crossing::x);
    cut_.resize(kept + (waiting_.end() - starting));
    for (std::size_t place = cut_.size(); place > kept;) {
      const bool is_old = kept > 0 && cut_[kept - 1].x > waiting_.back().x;
      cut_[--place] = is_old ? cut_[--kept] : waiting_.back();
      if (!is_old) waiting_.pop_back();
    }
  }

  /// The last line that cuts the same edges in the same order.
  [[nodiscard]] int last_line_like(int line) const {
    double last = (waiting_.empty() ? scanlines_ : waiting_.back().first_line) - 1;
    for (std::size_t i = 0; i < cut_.size() && last > line + 1; ++i) {
      last = std::min<double>(last, cut_[i].end_line - 1);
      if (i == 0) continue;
      // Edges that lie on each other may pass by less than can be seen.
      const double closing = cut_[i - 1].x_per_line - cut_[i].x_per_line;
      if (closing > 0) last = std::min(last, line + (cut_[i].x - cut_[i - 1].x + least_width_ / 2) / closing);
    }
    return static_cast<int>(last);
  }

  /// Adds the ends of each covered stretch, from left to right. Cracks and slivers are left out.
  void add_stretches(int line) {
    const std::size_t first = points_.size();
    int winding = 0;
    for (const Crossing& crossing : cut_) {
      const bool was_inside = winding > 0;
      winding += crossing.winding_change;
      if ((winding > 0) == was_inside) continue;
      if (points_.size() > first && crossing.x - points_.back().at.x < least_width_) {
        points_.pop_back();
      } else {
        points_.push_back({{crossing.x, first_y_ + line * spacing_}});
      }
    }
    if ((points_.size() - first) % 2 != 0) points_.pop_back();
  }

  /// The border climbs through the left end of a stretch, which has an even index, and comes down through the
  /// right end. The upper of the two lines starts at `above`.
  void link(std::size_t a, std::size_t b, std::size_t above) {
    const bool leaves_a = (a % 2 == 0) == (a < above);
    points_[leaves_a ? a : b].next = leaves_a ? b : a;
  }

  /// Joins the scanline that starts at `below` to the next, which starts at `above`. Between them the border
  /// runs wherever just one of the two is covered, so their points pair up in order of x.
  void join_scanlines(std::size_t below, std::size_t above) {
    std::size_t lower = below;
    std::size_t upper = above;
    const auto leftmost = [&] {
      const bool is_lower =
          upper == points_.size() || (lower < above && points_[lower].at.x <= points_[upper].at.x);
      return is_lower ? lower++ : upper++;
    };
    while (lower < above || upper < points_.size()) {
      const std::size_t a = leftmost();
      link(a, leftmost(), above);
    }
  }

  int scanlines_;
  double spacing_;
  double first_y_;
  double least_width_;
  std::vector<Crossing> waiting_;  // the next to start is last
  std::vector<Crossing> cut_;      // by x
  std::vector<BorderPoint> points_;
};

std::vector<Ring> rings_of(const std::vector<BorderPoint>& points) {
  std::vector<Ring> rings;
  std::vector<bool> taken(points.size());
  for (std::size_t start = 0; start < points.size(); ++start) {
    if (!taken[start]) rings.emplace_back().reserve(std::min<std::size_t>(points.size(), 64));
    for (std::size_t i = start; !taken[i]; i = points[i].next) {
      taken[i] = true;
      rings.back().push_back(points[i].at);
    }
  }
  return rings;
}

/// By Douglas and Peucker's method. `pending` is working memory.
void thin(Ring& ring, double tolerance, std::vector<std::size_t>& pending) {
  const Vec2 start = ring.front();
  std::size_t kept = 0;
  pending.assign(1, ring.size());
  for (std::size_t first = 0; !pending.empty();) {
    const std::size_t last = pending.back();
    const Vec2 from = ring[first];
    const Vec2 span = (last == ring.size() ? start : ring[last]) - from;
    const double square = span.x * span.x + span.y * span.y;
    const double per_square = square > 0 ? 1 / square : 0;
    std::size_t farthest = first;
    double most = tolerance * tolerance;
    for (std::size_t i = first + 1; i < last; ++i) {
      const double x = ring[i].x - from.x;
      const double y = ring[i].y - from.y;
      const double along = std::clamp((x * span.x + y * span.y) * per_square, 0.0, 1.0);
      const double off_x = x - along * span.x;
      const double off_y = y - along * span.y;
      if (const double off = off_x * off_x + off_y * off_y; off > most) {
        most = off;
        farthest = i;
      }
    }
    if (farthest == first) {
      ring[kept++] = from;
      first = last;
      pending.pop_back();
    } else {
      pending.push_back(farthest);
    }
  }
  ring.resize(kept);
}

/// Returns how many points are left.
std::size_t simplify(std::vector<Ring>& rings, double tolerance) {
  std::vector<std::size_t> pending;
  pending.reserve(16);
  for (Ring& ring : rings) thin(ring, tolerance, pending);
  std::erase_if(rings, [](const Ring& ring) { return ring.size() < 3; });
  std::size_t points = 0;
  for (const Ring& ring : rings) points += ring.size();
  return points;
}

}  // namespace

std::vector<Ring> trace_outline(std::span<const ContourEdge> edges, int scanlines) {
  OutlineBounds extent;
  for (const ContourEdge& edge : edges) {
    extent.add({edge.x0, edge.y0});
    extent.add({edge.x1, edge.y1});
  }
  if (!(extent.low.x < extent.high.x && extent.low.y < extent.high.y)) return {};
  std::vector<Ring> rings = rings_of(BorderScan(edges, extent, scanlines).scan());
  double tolerance = extent.size() / 700;
  while (simplify(rings, tolerance) > most_points) tolerance *= 1.5;
  return rings;
}

}  // namespace riglint
