// Some of a rig's nodes and parts, cut out as a rig of their own. Order is kept, so whatever goes by it, such
// as which of two equals is named, comes out the same.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "rig/rig.hpp"

namespace riglint {

/// Indices into one of a whole rig's lists, rising. The place of each is its index in the cut.
class KeptIndices : public std::vector<std::uint32_t> {
 public:
  /// Sorts what was pushed, and drops repeats and `no_id`.
  void settle() {
    std::sort(begin(), end());
    erase(std::unique(begin(), std::lower_bound(begin(), end(), no_id)), end());
  }
  /// `no_id` for one that is not kept.
  [[nodiscard]] std::uint32_t in_cut(std::uint32_t in_whole) const {
    const auto found = std::lower_bound(begin(), end(), in_whole);
    return found != end() && *found == in_whole ? static_cast<std::uint32_t>(found - begin()) : no_id;
  }
  [[nodiscard]] std::uint32_t in_whole(std::uint32_t index) const {
    return index == no_id ? no_id : (*this)[index];
  }
};

/// It has all that its members refer to, other than joints that move no vertex.
struct RigSubset {
  KeptIndices nodes;
  KeptIndices parameters;
  KeptIndices meshes;
  KeptIndices parts;
  KeptIndices deformers;
  KeptIndices contacts;
};

/// All of it.
RigSubset whole_of(const Rig& rig);

/// Adds what its nodes, parts, deformers and contacts refer to, and settles each list.
void complete(const Rig& whole, RigSubset& kept);

/// Cuts one clip for any number of subsets, each in a time that goes by the subset alone.
class ClipCutter {
 public:
  explicit ClipCutter(const Clip& clip);

  /// Adds each parameter that shares a track with one that is kept. Call it before `cut`.
  void widen(RigSubset& kept) const;
  [[nodiscard]] Clip cut(const RigSubset& kept) const;

 private:
  /// Where in the clip a node or a parameter is keyed.
  struct TrackPlace {
    bool of_parameter;
    std::uint32_t target;
    std::uint32_t layer;  // counted from 1; 0 for the clip's own tracks
    std::uint32_t position;
  };

  [[nodiscard]] const Track& track_at(const TrackPlace& place) const;
  [[nodiscard]] std::vector<TrackPlace> places_of(const RigSubset& kept) const;

  const Clip* clip_;
  std::vector<TrackPlace> places_;  // by target
};

/// With no clips. A constraint may reach any node, so a rig that has one can only be kept whole.
Rig cut_rig(const Rig& whole, const RigSubset& kept);

}  // namespace riglint
