#pragma once

#include <set>

#include "simulate/borrow/binding.hpp"

namespace riglint::borrow {

/// Turns the donor's poses, frame by frame, into keys in the rig's own terms.
class Baker {
 public:
  Baker(const Side& ours, const Side& theirs, std::span<const Bond> bonds);

  /// Tracks for the bonds whose keys do not fit as they are.
  std::vector<Track> bake(const Clip& donor_clip);

  /// The donor's nodes that came out sheared, which no key of the rig can hold.
  [[nodiscard]] const std::set<NodeId>& sheared() const { return sheared_; }

 private:
  const Side& ours_;
  const Side& theirs_;
  std::span<const Bond> bonds_;
  Channels donor_rest_;
  std::set<NodeId> sheared_;
  double transforms_posed_ = 0;
  double key_values_ = 0;
};

}  // namespace riglint::borrow
