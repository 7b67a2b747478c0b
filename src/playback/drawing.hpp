// What every kind of recording needs to make its pictures.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "measure/snapshot.hpp"
#include "playback/stage_view.hpp"

namespace riglint {

/// The nodes that are drawn as joints.
struct DrawnSkeleton {
  std::vector<NodeId> nodes;
  std::vector<int> parents;  // into `nodes`; -1 for none
};

DrawnSkeleton drawn_skeleton(const RigFacts& facts);

Outlines outlines_of(Snapshot& snapshot, const StageView& stage, Silhouette& silhouette);

/// Those in `wanted`, the last, and an even spread of about as many as there is `room` for.
std::set<std::size_t> frames_to_draw(std::size_t frames, std::set<std::size_t> wanted, std::size_t room);

}  // namespace riglint
