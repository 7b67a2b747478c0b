// Files differ in units and axes, and the page should know of neither. So all that it draws is first put on
// one stage, upright and of one height.
#pragma once

#include <span>
#include <vector>

#include "measure/rig_facts.hpp"
#include "playback/outline.hpp"
#include "playback/playback.hpp"
#include "simulate/silhouette.hpp"

namespace riglint {

/// The contour edges of something, as `Silhouette::contours` gives them.
using Contours = std::array<std::span<ContourEdge>, 3>;

/// Turns a rig's world into the stage of `StagePoint`.
class StageView {
 public:
  /// The stage's middle is on the floor under `near`, so that a rig far out in the world keeps its detail.
  StageView(const Rig& rig, double height, const Vec3& near, int scanlines);

  /// The same stage, for a rig whose world has other units or axes.
  [[nodiscard]] StageView for_other_world(const Mat3& world_from_other) const;

  /// See `Recording::area_views`.
  [[nodiscard]] const std::vector<std::size_t>& area_views() const { return area_views_; }

  [[nodiscard]] Vec3 direction(const Vec3& in_world) const { return stage_from_world_ * in_world; }
  [[nodiscard]] StagePoint point(const Vec3& in_world) const;
  [[nodiscard]] ViewPoint view_point(const Vec3& in_world, std::size_t view) const;
  [[nodiscard]] Outlines outlines(const Contours& contours, const Vec3& contour_origin) const;

 private:
  Mat3 stage_from_world_{1.0};
  Vec3 middle_{0.0};
  double step_ = 1;
  int scanlines_;
  std::vector<std::size_t> area_views_;
};

}  // namespace riglint
