// An effect that grows from nothing, or a character that shrinks away, is popping. Its skew and its footing
// are then seldom faults. This notes which nodes pop, and when.
#pragma once

#include <set>
#include <vector>

#include "measure/frame.hpp"

namespace riglint {

class Pops {
 public:
  explicit Pops(const ClipRun& run);

  /// Frames must come in order.
  void observe(const Frame& frame);

  /// Whether the node, or one above it, pops anywhere in the clip.
  [[nodiscard]] bool in_clip(NodeId node) const;
  /// Whether it pops in the same unbroken stretch of scaled frames as this one. A character that spawns,
  /// waits and then lands is still held to that landing.
  [[nodiscard]] bool around(std::size_t frame_index, NodeId node) const;

 private:
  const ClipRun& run_;
  std::vector<int> stretch_of_frame_;
  double last_scaled_s_ = 0;
  std::set<std::pair<NodeId, int>> popped_;  // a node, and a stretch in which it pops
};

}  // namespace riglint
