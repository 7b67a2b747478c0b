// Keys say little, since an exporter may respace or bake them. Two clips are the same if they draw the same,
// so both are played, and each pair of poses is measured.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "compare/joint_probes.hpp"
#include "compare/shared_frames.hpp"

namespace riglint {

/// Threads can share one.
struct ClipComparer {
  const Versions& versions;
  const NodeMatch& nodes;
  const VertexMatch& vertices;
  const std::vector<JointProbe>& joints;
  double tolerance;
  std::optional<double> fps;

  /// Its status is `same`, `changed` or `not_compared`.
  [[nodiscard]] ClipDifference compare(const ClipPair& pair) const;
  [[nodiscard]] ClipDifference compare_rest_poses() const;

  /// Stops at the first frame that differs.
  [[nodiscard]] bool draw_the_same(const ClipPair& pair) const;

  /// A few numbers that are alike for clips that draw alike: its length, and where its nodes are.
  struct Summary {
    std::array<double, 2> lengths_s;  // from its start, and from its first key
    double frame_s;
    std::vector<Vec3> places;
  };
  [[nodiscard]] Summary summarise(std::size_t side, std::size_t clip) const;
  /// Infinite where the lengths differ.
  [[nodiscard]] static double rough_gap(const Summary& a, const Summary& b);
};

}  // namespace riglint
