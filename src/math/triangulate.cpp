#include "math/triangulate.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include "support/error.hpp"

namespace riglint {
namespace {

double turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The polygon seen along its main axis, so that it winds counter-clockwise.
std::vector<Vec2> flatten(std::span<const Vec3f> points, std::span<const std::uint32_t> corners) {
  const Vec3 origin = points[corners[0]];
  Vec3 normal{0.0};
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    normal += glm::cross(Vec3(points[corners[i]]) - origin, Vec3(points[corners[i + 1]]) - origin);
  }
  if (!is_finite(normal)) return {};
  const Vec3 size = glm::abs(normal);
  const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  std::vector<Vec2> flat;
  flat.reserve(corners.size());
  for (const std::uint32_t corner : corners) {
    const Vec3 p = Vec3(points[corner]) - origin;
    flat.emplace_back(p[(axis + 1) % 3], p[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1));
  }
  return flat;
}

bool is_convex(std::span<const Vec2> flat) {
  for (std::size_t i = 0; i < flat.size(); ++i) {
    const Vec2 &a = flat[i], &b = flat[(i + 1) % flat.size()], &c = flat[(i + 2) % flat.size()];
    // A repeated point can hide an inward bend.
    if (turn(a, b, c) < 0 || (turn(a, b, c) == 0 && glm::dot(b - a, c - b) <= 0)) return false;
  }
  return true;
}

/// A k-d tree that finds whether any marked point lies in a triangle. The points from `first` up to `last` in
/// `order_` form one cell, whose data is kept at their middle.
class MarkedPoints {
 public:
  explicit MarkedPoints(std::span<const Vec2> points)
      : points_(points), order_(points.size()), places_(points.size()), cells_(points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    build(0, order_.size());
  }

  void mark(std::size_t point, bool marked) {
    const std::size_t place = places_[point];
    if (cells_[place].is_marked == marked) return;
    cells_[place].is_marked = marked;
    for (std::size_t first = 0, last = order_.size();;) {
      const std::size_t middle = std::midpoint(first, last);
      cells_[middle].marked_within += marked ? 1 : -1;
      if (middle == place) return;
      (place < middle ? last : first) = place < middle ? middle : middle + 1;
    }
  }

  /// Counts the edges of the counter-clockwise triangle, but not its corners.
  bool any_within(const std::array<Vec2, 3>& triangle) { return any_within(triangle, 0, order_.size()); }
  [[nodiscard]] std::size_t cells_visited() const { return cells_visited_; }

 private:
  struct Cell {
    Vec2 low{0.0};
    Vec2 high{0.0};
    int marked_within = 0;
    bool is_marked = false;  // the middle point itself
  };

  void build(std::size_t first, std::size_t last) {
    if (first == last) return;
    const std::size_t middle = std::midpoint(first, last);
    Cell& cell = cells_[middle];
    cell.low = cell.high = points_[order_[first]];
    for (std::size_t i = first; i < last; ++i) {
      cell.low = glm::min(cell.low, points_[order_[i]]);
      cell.high = glm::max(cell.high, points_[order_[i]]);
    }
    const int axis = cell.high.x - cell.low.x > cell.high.y - cell.low.y ? 0 : 1;
    std::nth_element(order_.begin() + first, order_.begin() + middle, order_.begin() + last,
                     [&](std::size_t a, std::size_t b) { return points_[a][axis] < points_[b][axis]; });
    places_[order_[middle]] = middle;
    build(first, middle);
    build(middle + 1, last);
  }

  static bool overlaps(const std::array<Vec2, 3>& t, const Vec2& low, const Vec2& high) {
    if (low == high && (low == t[0] || low == t[1] || low == t[2])) return false;
    for (int axis = 0; axis < 2; ++axis) {
      const auto [least, most] = std::minmax({t[0][axis], t[1][axis], t[2][axis]});
      if (most < low[axis] || least > high[axis]) return false;
    }
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec2 &a = t[i], &b = t[(i + 1) % 3];
      const Vec2 farthest_inside{b.y > a.y ? low.x : high.x, b.x > a.x ? high.y : low.y};
      if (turn(a, b, farthest_inside) < 0) return false;
    }
    return true;
  }

  bool any_within(const std::array<Vec2, 3>& triangle, std::size_t first, std::size_t last) {
    if (first == last) return false;
    ++cells_visited_;
    const std::size_t middle = std::midpoint(first, last);
    const Cell& cell = cells_[middle];
    if (cell.marked_within == 0 || !overlaps(triangle, cell.low, cell.high)) return false;
    const Vec2& point = points_[order_[middle]];
    return (cell.is_marked && overlaps(triangle, point, point)) || any_within(triangle, first, middle) ||
           any_within(triangle, middle + 1, last);
  }

  std::span<const Vec2> points_;
  std::vector<std::size_t> order_;
  std::vector<std::size_t> places_;  // the inverse of `order_`
  std::vector<Cell> cells_;
  std::size_t cells_visited_ = 0;
};

/// Cuts off ears: corners whose triangle holds no corner that bends inwards.
class EarClipper {
 public:
  EarClipper(std::span<const Vec2> flat, std::span<const std::uint32_t> corners, std::vector<Triangle>& out)
      : flat_(flat), corners_(corners), out_(out), inward_(flat), ring_(flat.size()), left_(flat.size()) {
    for (std::size_t i = 0; i < left_; ++i) ring_[i] = {(i + left_ - 1) % left_, (i + 1) % left_};
    for (std::size_t i = 0; i < left_; ++i) inward_.mark(i, bend(i) <= 0);
  }

  void run() {
    // A cut changes only its neighbours, so one round is enough unless the outline touches itself.
    for (std::size_t before = 0; left_ > 2 && left_ != before;) {
      before = left_;
      cut_ears();
    }
    // An outline that crosses itself can run out of ears; the rest is then a fan.
    while (left_ > 2) cut(ring_[start_].next);
  }

 private:
  struct Corner {
    std::size_t previous = 0;
    std::size_t next = 0;
    std::size_t times_queued = 0;
  };

  [[nodiscard]] double bend(std::size_t i) const {
    return turn(flat_[ring_[i].previous], flat_[i], flat_[ring_[i].next]);
  }

  bool is_ear(std::size_t i) {
    // A second or two of work, which only a tangle reaches.
    if (++tests_ + inward_.cells_visited() > 200 * flat_.size() + 50'000'000) {
      fail(ErrorCode::too_large, "a polygon of {} corners is too tangled to split; triangulate it on export",
           flat_.size());
    }
    if (bend(i) <= 0) return bend(i) == 0;
    return !inward_.any_within({flat_[ring_[i].previous], flat_[i], flat_[ring_[i].next]});
  }

  void cut_ears() {
    // A corner counts only at its last place in the queue. Neighbours of a cut thus wait their turn, which
    // keeps triangles small, and their searches short.
    std::deque<std::size_t> queue;
    const auto enqueue = [&](std::size_t i) {
      queue.push_back(i);
      ++ring_[i].times_queued;
    };
    for (std::size_t i = start_; queue.size() < left_; i = ring_[i].next) enqueue(i);
    for (; !queue.empty() && left_ > 2; queue.pop_front()) {
      const std::size_t at = queue.front();
      if (--ring_[at].times_queued > 0 || !is_ear(at)) continue;
      cut(at);
      enqueue(ring_[at].previous);
      enqueue(ring_[at].next);
    }
  }

  void cut(std::size_t at) {
    const std::size_t previous = ring_[at].previous;
    const std::size_t next = ring_[at].next;
    out_.push_back({corners_[previous], corners_[at], corners_[next]});
    ring_[previous].next = next;
    ring_[next].previous = previous;
    inward_.mark(at, false);
    for (const std::size_t i : {previous, next}) inward_.mark(i, bend(i) <= 0);
    start_ = previous;
    --left_;
  }

  std::span<const Vec2> flat_;
  std::span<const std::uint32_t> corners_;
  std::vector<Triangle>& out_;
  MarkedPoints inward_;
  std::vector<Corner> ring_;
  std::size_t left_;
  std::size_t start_ = 0;  // any corner that is left
  std::size_t tests_ = 0;
};

}  // namespace

void triangulate(std::span<const Vec3f> points, std::span<const std::uint32_t> corners,
                 std::vector<Triangle>& out) {
  const std::vector<Vec2> flat = corners.size() > 3 ? flatten(points, corners) : std::vector<Vec2>{};
  if (!is_convex(flat)) return EarClipper(flat, corners, out).run();
  for (std::size_t i = 2; i < corners.size(); ++i) out.push_back({corners[0], corners[i - 1], corners[i]});
}

}  // namespace riglint
