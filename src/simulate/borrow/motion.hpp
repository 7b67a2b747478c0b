// A node that no clip changes has the same values in any export, so only it shows how two files' spaces
// differ. This reads from the keys what is keyed, and what changes.
#pragma once

#include <span>
#include <vector>

#include "rig/rig.hpp"

namespace riglint::borrow {

/// Some of the three things that keys do to a node.
struct ChannelSet {
  bool place = false;
  bool turn = false;
  bool size = false;

  [[nodiscard]] bool any() const { return place || turn || size; }
  ChannelSet& operator|=(const ChannelSet& other) {
    place |= other.place;
    turn |= other.turn;
    size |= other.size;
    return *this;
  }
};

/// What a set of clips does to one node.
struct Motion {
  ChannelSet keyed;
  ChannelSet changed;  // from rest, by more than an exporter's noise
  double largest_scale = 0;
};

/// One per node of the rig.
std::vector<Motion> motions_in(const Rig& rig, std::span<const Clip> clips);

}  // namespace riglint::borrow
