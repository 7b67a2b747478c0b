// A clip that keeps a figure too large from its first frame to its last has no drift, and yet the figure
// jumps as the clip starts. It was keyed in other units, or its scale was baked into the mesh and left in the
// keys. In a scene, a clip that is keyed about 1 does the same to an object that is placed at another size.
#pragma once

#include <optional>
#include <vector>

#include "checks/check.hpp"
#include "measure/frame.hpp"

namespace riglint {

class HeldSize {
 public:
  HeldSize(const ClipRun& run, const Limits& limits)
      : run_(run),
        warn_ratio_(std::min(limits.at("held"), limits.at("held_error"))),
        error_ratio_(limits.at("held_error")),
        placed_ratio_(limits.at("held_placed")) {}

  /// Frames must come in order.
  void observe(Frame& frame);
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  /// A figure that has been off size on every frame so far, and the frame on which it was least so.
  struct Suspect {
    const ScaledFigure* scaled;
    double length_ratio;
    std::size_t index;
  };

  [[nodiscard]] bool is_off_size(double length_ratio) const;
  bool is_off_size(Frame& frame, NodeId node) const;
  bool is_body_off_size(Frame& frame, const Figure& figure) const;
  bool may_be_off_size(Frame& frame, const ScaledFigure& scaled) const;
  [[nodiscard]] bool is_grown_into(NodeId node, double length_ratio) const;
  [[nodiscard]] bool may_be_saved_in_a_clip(NodeId node) const;
  [[nodiscard]] Finding describe(const Suspect& suspect) const;
  [[nodiscard]] std::optional<Finding> placed_at_another_size(const ScaledFigure& scaled, NodeId node) const;

  const ClipRun& run_;
  double warn_ratio_;
  double error_ratio_;
  double placed_ratio_;
  std::vector<Suspect> suspects_;
};

/// The length of the finding's figure, over its length at rest scale.
Gauge held_gauge(const ClipRun& run, const Limits& limits, const Finding& finding);

}  // namespace riglint
