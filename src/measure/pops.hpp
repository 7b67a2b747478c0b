// An effect that grows from nothing, or a character that shrinks away, is popping. So is one that fades or is
// swapped in or out. Its skew and its footing are then seldom faults. This notes which nodes pop, and when.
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

  /// Whether its own scale makes it pop, anywhere in the clip.
  [[nodiscard]] bool by_own_scale(NodeId node) const;
  /// Whether the node, or one above it, pops anywhere in the clip.
  [[nodiscard]] bool in_clip(NodeId node) const;
  /// Whether it pops in the same unbroken span of scaled frames as this one. A character that spawns,
  /// waits and then lands is still held to that landing.
  [[nodiscard]] bool around(std::size_t frame_index, NodeId node) const;

 private:
  void watch_for_fades(const Pose& pose);

  const ClipRun& run_;
  std::vector<bool> shows_;  // by node, on one frame: whether any part that it moves is drawn
  std::vector<bool> fades_;  // by node: on some frame none is
  std::vector<int> span_of_frame_;
  double last_scaled_s_ = 0;
  std::set<std::pair<NodeId, int>> popped_;  // a node, and a span in which it pops
};

}  // namespace riglint
