// A squashed torso skews twenty bones on twenty frames, and that is one fault. The tally gathers a clip's
// blames by cause, and keeps each node's worst frame.
#pragma once

#include <map>
#include <vector>

#include "checks/shear/blame.hpp"

namespace riglint {

/// Why a node's skew is only worth a note, weakest first.
enum class Excuse : std::uint8_t { none, perspective, popping, small_part, no_geometry };

struct SkewedNode {
  Blame worst{};
  int worst_frame = 0;
  Vec3 culprit_scale{1.0};  // on that frame
  std::vector<FrameRange> frames;
};

/// All that one cause skews in one way.
struct SkewCause {
  ScaleSource source;
  SkewKind kind;
  Excuse excuse;
  std::vector<const SkewedNode*> nodes;  // those with the weakest excuse, worst first

  [[nodiscard]] const SkewedNode& worst() const { return *nodes.front(); }
};

class ShearTally {
 public:
  void add(const Blame& blame, Excuse excuse, const Pose& pose, int frame);

  /// `pops` marks the nodes that have that excuse; it may be empty.
  [[nodiscard]] std::vector<SkewCause> causes(const RigFacts& facts, const std::vector<bool>& pops) const;

 private:
  std::map<std::pair<ScaleSource, SkewKind>, std::map<std::pair<NodeId, Excuse>, SkewedNode>> by_cause_;
};

}  // namespace riglint
