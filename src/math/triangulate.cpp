#include "math/triangulate.hpp"

#include <algorithm>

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

}  // namespace

void triangulate(std::span<const Vec3f> points, std::span<const std::uint32_t> corners,
                 std::vector<Triangle>& out) {
  const std::size_t count = corners.size();
  if (count < 3) return;
  if (count == 3) return out.push_back({corners[0], corners[1], corners[2]});

  const std::vector<Vec2> flat = flatten(points, corners);
  std::vector<std::size_t> previous(count);
  std::vector<std::size_t> next(count);
  for (std::size_t i = 0; i < count; ++i) previous[i] = (i + count - 1) % count, next[i] = (i + 1) % count;
  const auto bend = [&](std::size_t i) { return turn(flat[previous[i]], flat[i], flat[next[i]]); };
  // Only a corner that bends inwards can lie inside an ear.
  std::vector<std::size_t> inward;
  for (std::size_t i = 0; i < count; ++i) {
    if (bend(i) < 0) inward.push_back(i);
  }
  const auto is_ear = [&](std::size_t i) {
    const Vec2 &a = flat[previous[i]], &b = flat[i], &c = flat[next[i]];
    if (bend(i) <= 0) return bend(i) == 0;
    return std::ranges::none_of(inward, [&](std::size_t other) {
      const Vec2& p = flat[other];
      return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
    });
  };

  std::size_t at = 1;
  for (std::size_t left = count, misses = 0; left > 2; at = next[at]) {
    // An outline that crosses itself can run out of ears; the rest is then a fan.
    if (misses < left && !is_ear(at)) {
      ++misses;
      continue;
    }
    out.push_back({corners[previous[at]], corners[at], corners[next[at]]});
    next[previous[at]] = next[at];
    previous[next[at]] = previous[at];
    std::erase_if(inward, [&](std::size_t i) {
      return i == at || ((i == next[at] || i == previous[at]) && bend(i) > 0);
    });
    if (misses < left) misses = 0;
    --left;
  }
}

}  // namespace riglint
