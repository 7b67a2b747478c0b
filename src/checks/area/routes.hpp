// A route is one way by which scale reaches a part: a node's own scale, a deformer, or a shape key. To
// compare routes whatever their axes, each one's stretch is taken as its logarithm, in the world's axes. Logs
// add up as scales multiply, so a squash applied twice is the same matrix twice.
#pragma once

#include <vector>

#include "measure/clip_run.hpp"

namespace riglint {

struct Route {
  ScaleSource source;  // for a node, its keys, though a constraint may set its scale
  NodeId top = no_id;  // the highest node that it scales; none for a pass over the whole rig
  bool is_world_pass = false;

  [[nodiscard]] bool is_node() const { return source.type == ScaleSource::Type::node; }
};

/// What one route does on one frame.
struct RouteStretch {
  Mat3 log{0.0};
  double peak = 0;       // its largest log along any axis
  bool popping = false;  // and so not to be compared
};

/// The sum of the products of two logs' elements. Over their lengths, it is the cosine between them.
inline double inner(const Mat3& a, const Mat3& b) {
  return glm::dot(a[0], b[0]) + glm::dot(a[1], b[1]) + glm::dot(a[2], b[2]);
}

/// A clip's routes: nodes from the top down, then deformers, then shapes.
class Routes {
 public:
  explicit Routes(const ClipRun& run);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(all_.size()); }
  [[nodiscard]] const Route& operator[](std::uint32_t index) const { return all_[index]; }

  /// Measures every route in the pose that is played at this time.
  void measure(double time_s, const Pose& pose);
  [[nodiscard]] const RouteStretch& stretch(std::uint32_t index) const { return stretches_[index]; }
  /// The nearest node route whose scale reaches this node route, or none.
  [[nodiscard]] std::uint32_t above(std::uint32_t index) const { return route_above_[all_[index].top]; }
  /// Whether the two scale some part in common.
  [[nodiscard]] bool overlap(const Pose& pose, std::uint32_t a, std::uint32_t b) const;

  /// What to name as the route's cause: for a node, the constraint that set its scale, if one did.
  [[nodiscard]] ScaleSource cause(const Pose& pose, std::uint32_t index) const;

 private:
  [[nodiscard]] bool reaches(const Pose& pose, const Route& route, NodeId node) const;
  [[nodiscard]] PrincipalStretch stretch_of(const Pose& pose, const Pose& keyed, const Route& route) const;

  const ClipRun& run_;
  std::vector<Route> all_;
  std::vector<RouteStretch> stretches_;
  std::vector<std::uint32_t> route_at_;     // by node
  std::vector<std::uint32_t> route_above_;  // by node
  std::vector<std::uint8_t> hidden_;
  std::vector<std::uint8_t> shows_;  // whether a node's scale reaches geometry that is switched on
  FrozenScales node_deformers_;      // held, to tell a node's keys from what they add
  Pose keyed_;
};

}  // namespace riglint
