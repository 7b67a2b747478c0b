// A skinned vertex moves no farther than the farthest of its nodes would take it alone. So a box round each
// node's vertices says, from matrices alone, on which frames two poses are worth skinning.
#pragma once

#include <optional>
#include <vector>

#include "measure/displacement.hpp"
#include "measure/excerpt.hpp"

namespace riglint {

class GapBound {
 public:
  /// For the whole scene.
  explicit GapBound(const RigFacts& facts);

  /// No less than the `displacement` between two poses of the excerpt.
  [[nodiscard]] double share_between(const Pose& a, const Pose& b, const Excerpt& excerpt) const;

 private:
  struct Reach {
    Box box;            // in the node's space
    double height = 0;  // of the smallest figure that it moves
  };

  std::vector<Reach> by_node_;
};

/// How far two players of one clip are apart, frame by frame. A frame is skinned only when its bound cannot
/// answer.
class FrameGaps {
 public:
  /// `run` is the excerpt's. Frames before `from_s` count as alike.
  FrameGaps(const Excerpt& excerpt, const ClipRun& run, const GapBound& bound, const Player& a,
            const Player& b, double from_s);

  /// Frames are given by their index in the timeline.
  const Displacement& at(std::size_t index);
  bool is_over(std::size_t index, double share) {
    return bounds_[index] > share && at(index).share_of_height > share;
  }
  /// Nothing where none is over that share of the height.
  std::optional<std::size_t> worst(double least_share);
  std::vector<FrameRange> frames_over(double share);
  /// Of the nodes that carry the farthest vertex, the one whose own transform adds most to its move.
  NodeId cause_at(std::size_t index);

 private:
  void take(std::size_t index);

  const ClipRun& run_;
  Snapshot a_;
  Snapshot b_;
  std::vector<double> bounds_;
  std::vector<std::optional<Displacement>> known_;
};

}  // namespace riglint
