// Keys fit another rig only where both hold a node in the same way. Elsewhere the donor is played, and its
// poses become new keys.
#pragma once

#include <set>

#include "simulate/borrow/binding.hpp"

namespace riglint::borrow {

/// Turns the donor's poses, frame by frame, into keys in the rig's own terms.
class Baker {
 public:
  Baker(const AnimatedRig& ours, const AnimatedRig& theirs, std::span<const NodePair> pairs);

  /// Tracks for the pairs whose keys do not fit as they are.
  std::vector<Track> bake(const Clip& donor_clip);

  /// The donor's nodes that came out sheared, which no key of the rig can hold.
  [[nodiscard]] const std::set<NodeId>& sheared() const { return sheared_; }

 private:
  const AnimatedRig& ours_;
  const AnimatedRig& theirs_;
  std::span<const NodePair> pairs_;
  Channels donor_rest_;
  std::set<NodeId> sheared_;
  double transforms_posed_ = 0;
  double key_values_ = 0;
};

}  // namespace riglint::borrow
