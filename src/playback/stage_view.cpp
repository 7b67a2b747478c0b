#include "playback/stage_view.hpp"
#include "measure/floor.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

constexpr double steps_per_height = 4000;

/// The one of `view_names` that is seen along a coordinate axis.
std::size_t view_along(const Vec3& axis) {
  return std::abs(axis.z) > 0.5 ? 0 : std::abs(axis.x) > 0.5 ? 1 : 2;
}

std::int32_t whole_steps(double steps) {
  constexpr double farthest = 1e9;
  return std::isnan(steps) ? 0
                           : static_cast<std::int32_t>(std::round(std::clamp(steps, -farthest, farthest)));
}

}  // namespace

StageView::StageView(const Rig& rig, double height, const Vec3& near, int scanlines) : scanlines_(scanlines) {
  const bool is_flat = rig.dimensions == 2;
  Vec3 front = is_flat ? Vec3{0, 0, rig.up.y < 0 ? -1 : 1} : rig.front;
  if (std::abs(glm::dot(front, rig.up)) > 0.5) front = {rig.up.y, rig.up.z, rig.up.x};
  const Vec3 right = glm::cross(rig.up, front);
  stage_from_world_ = glm::transpose(Mat3{right, rig.up, front});
  if (is_finite(near)) middle_ = near;
  middle_ += rig.up * (ground_under(rig, {middle_, middle_}) - glm::dot(middle_, rig.up));
  if (std::isnormal(height)) step_ = height / steps_per_height;
  area_views_ = {view_along(front), view_along(right), view_along(rig.up)};
  if (is_flat) area_views_.resize(1);
}

StageView StageView::for_other_world(const Mat3& world_from_other) const {
  const double unit = glm::length(world_from_other[0]);
  StageView other = *this;
  other.stage_from_world_ = stage_from_world_ * world_from_other / unit;
  other.middle_ = glm::inverse(world_from_other) * middle_;
  other.step_ = step_ / unit;
  const Mat3 axes = glm::transpose(other.stage_from_world_);
  other.area_views_ = {view_along(axes[2]), view_along(axes[0]), view_along(axes[1])};
  other.area_views_.resize(area_views_.size());
  return other;
}

StagePoint StageView::point(const Vec3& in_world) const {
  const Vec3 steps = direction(in_world - middle_) / step_;
  return {whole_steps(steps.x), whole_steps(steps.y), whole_steps(steps.z)};
}

ViewPoint StageView::view_point(const Vec3& in_world, std::size_t view) const {
  const StagePoint p = point(in_world);
  return {view == 1 ? p[2] : p[0], view == 2 ? -p[2] : p[1]};
}

Outlines StageView::outlines(const Contours& contours, const Vec3& contour_origin) const {
  Outlines outlines;
  for (std::size_t view = 0; view < area_views_.size(); ++view) {
    const std::array<int, 2>& axes = view_axes[area_views_[view]];
    for (const Ring& ring : trace_outline(contours[area_views_[view]], scanlines_)) {
      std::vector<ViewPoint>& seen = outlines[view].emplace_back();
      seen.reserve(ring.size());
      for (const Vec2& corner : ring) {
        Vec3 in_world = contour_origin;
        in_world[axes[0]] += corner.x;
        in_world[axes[1]] += corner.y;
        seen.push_back(view_point(in_world, view));
      }
    }
  }
  return outlines;
}

}  // namespace riglint
