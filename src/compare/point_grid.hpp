// Space is cut into cells a few radii wide, and the cells are hashed. All that lies near a place is then in
// one of at most eight of them.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "math/affine.hpp"

namespace riglint {

/// Finds the points within one radius of a place, in a time that does not grow with their number.
class PointGrid {
 public:
  /// The points must outlive it. Those that are not finite are never found.
  PointGrid(std::span<const Vec3> points, double radius);

  /// Replaces `found` with their indices, nearest first. Returns false where more than `most` crowd there;
  /// `found` then has only some of them.
  bool find_near(const Vec3& place, std::size_t most, std::vector<std::uint32_t>& found) const;

  /// Starts to load what a search will need, in two stages, so that a large grid is as quick as a small one.
  void prefetch(const Vec3& soon, const Vec3& later) const;

 private:
  struct Member {
    Vec3 place;
    std::uint32_t index;
  };

  [[nodiscard]] Vec3 cell_of(const Vec3& place) const;
  [[nodiscard]] std::size_t bucket_of(const Vec3& cell) const;

  std::span<const Vec3> points_;
  double radius_;
  std::vector<std::uint32_t> starts_;  // into `members_`, by bucket
  std::vector<Member> members_;
};

}  // namespace riglint
