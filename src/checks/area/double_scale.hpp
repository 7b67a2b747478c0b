#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "checks/describe.hpp"
#include "measure/frame.hpp"

namespace riglint {

/// Finds one scale that reaches a part by two routes: a node and its ancestor, or the hierarchy and a final
/// pass. Area cannot show this, since (1/s, s) applied twice still keeps it. So each route's scale is taken
/// as a log tensor in world axes, and routes whose tensors rise and fall together over the clip carry the
/// same scale.
class DoubleScale {
 public:
  /// Without `can_be_error`, even two equal routes are only a warning.
  DoubleScale(const ClipRun& run, double min_scale, double min_match, bool can_be_error);

  void observe(const Frame& frame);
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  /// A node, or after the nodes, a deformer.
  using Route = std::uint32_t;
  /// The route that scales first, and the one that does it again.
  using Pair = std::pair<Route, Route>;

  struct Agreement {
    double product = 0;
    double first_square = 0;
    double second_square = 0;
    double first_peak = 0;
    double second_peak = 0;
    double best_product = 0;
    std::size_t best_index = 0;
    std::vector<FrameRange> frames;

    /// Whether the weaker route's peak reaches this share of the stronger's.
    [[nodiscard]] bool matches(double share) const {
      return std::min(first_peak, second_peak) >= share * std::max(first_peak, second_peak);
    }
  };
  struct RouteScale {
    Mat3 log_scale{0.0};
    double peak = 0;       // its largest log along any axis
    bool popping = false;  // below a tenth of rest, or with nothing to be seen on
  };

  [[nodiscard]] RouteScale scale_of(const Pose& pose, const Pose& keyed, Route route) const;
  [[nodiscard]] NodeId top_of(Route route) const;
  [[nodiscard]] bool is_world_pass(Route route) const;
  [[nodiscard]] bool reaches(const Pose& pose, Route route, NodeId node) const;
  void measure_routes(const Frame& frame);
  [[nodiscard]] ScaleSource source_of(const Pose& pose, Route route) const;
  void compare(const Pair& pair, const Frame& frame, bool is_undone_between = false);
  [[nodiscard]] bool is_doubled(const Agreement& agreement) const;
  [[nodiscard]] Finding describe(const std::vector<Pair>& chain) const;

  const ClipRun& run_;
  double min_log_scale_;
  double min_match_;
  bool can_be_error_;
  Route first_deformer_;
  std::vector<Route> routes_;
  std::vector<RouteScale> scales_;
  std::vector<NodeId> scaled_above_;
  std::vector<std::uint8_t> hidden_;
  std::vector<std::uint8_t> shows_;  // whether a node's scale reaches geometry that is switched on
  Held node_deformers_;              // held, to tell a node's keys from what they add
  Pose keyed_;
  std::map<Pair, Agreement> agreements_;
};

}  // namespace riglint
