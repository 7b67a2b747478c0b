#include "compare/point_grid.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace riglint {
namespace {

/// Wide enough that most searches stay within one or two cells.
constexpr double radii_per_cell = 4;
/// A search gives up after it has looked at this many points for each that it may return.
constexpr std::size_t looks_per_result = 32;

}  // namespace

PointGrid::PointGrid(std::span<const Vec3> points, double radius)
    : points_(points), radius_(radius), starts_(std::bit_ceil(points.size()) * 2 + 1) {
  std::vector<std::pair<std::size_t, std::uint32_t>> buckets;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    if (is_finite(points[i])) ++starts_[buckets.emplace_back(bucket_of(cell_of(points[i])), i).first];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(buckets.size());
  for (const auto& [bucket, point] : buckets) members_[--starts_[bucket]] = {points[point], point};
}

Vec3 PointGrid::cell_of(const Vec3& place) const {
  constexpr double farthest_cell = 1e15;  // a double still counts in ones here
  return glm::clamp(glm::round(place / (radii_per_cell * radius_)), -farthest_cell, farthest_cell);
}

std::size_t PointGrid::bucket_of(const Vec3& cell) const {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    hash = (hash + static_cast<std::uint64_t>(static_cast<std::int64_t>(cell[axis]))) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  }
  return hash & (starts_.size() - 2);
}

void PointGrid::prefetch(const Vec3& soon, const Vec3& later) const {
  if (!is_finite(soon) || !is_finite(later)) return;
  __builtin_prefetch(&starts_[bucket_of(cell_of(later))]);
  __builtin_prefetch(members_.data() + starts_[bucket_of(cell_of(soon))]);
}

bool PointGrid::find_near(const Vec3& place, std::size_t most, std::vector<std::uint32_t>& found) const {
  found.clear();
  if (!is_finite(place)) return true;
  const Vec3 low = cell_of(place - radius_);
  const Vec3 high = cell_of(place + radius_);
  const auto distance_to = [&](std::uint32_t i) { return glm::distance(points_[i], place); };
  std::size_t looks = most * looks_per_result;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 cell = low + Vec3{corner & 1, corner >> 1 & 1, corner >> 2};
    if (largest(cell - high) > 0) continue;
    const std::size_t bucket = bucket_of(cell);
    for (std::uint32_t at = starts_[bucket]; at < starts_[bucket + 1]; ++at) {
      if (looks-- == 0) return false;
      const auto& [point, i] = members_[at];
      if (glm::distance(point, place) > radius_ || cell_of(point) != cell) continue;
      if (found.size() == most) return false;
      found.push_back(i);
    }
  }
  std::ranges::sort(found, {}, [&](std::uint32_t i) { return std::pair(distance_to(i), i); });
  return true;
}

}  // namespace riglint
