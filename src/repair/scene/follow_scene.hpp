// An exporter drops what a position, a turn and a scale cannot hold. Given the matrices that the scene
// showed, this keys an export afresh, and has `rebake` part each uneven scale from the turns below it, as in
// `fix`.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "rig/edits.hpp"
#include "rig/rig.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// World matrices in the export's world, one for each of `ShownPoses::nodes`.
using ShownPose = std::vector<Affine>;

struct ShownClip {
  std::size_t clip = 0;
  int first_frame = 0;
  std::vector<NodeId> moved;  // the nodes that it may key; sorted
  std::vector<ShownPose> frames;
};

struct ShownPoses {
  double fps = 30;
  std::vector<NodeId> nodes;   // any other keeps its own values
  std::vector<NodeId> skewed;  // those whose skew is to stay. Every other ends up square.
  std::vector<NodeId> bones;
  int bone_axis = 1;  // along which those point
  ShownPose rest;
  std::vector<ShownClip> clips;
};

/// Edits the file that a rig was read from, and reads the result.
using EditAndRead = std::function<Rig(const Rig&, std::span<const Edit>)>;

/// Returns the export as it is then. Where the file's own hierarchy gives the skew that is to stay, no node
/// is added for it; elsewhere `keep_skew` adds two.
Rig follow_scene(const Rig& exported, const ShownPoses& shown, EditKinds kinds, const EditAndRead& edit,
                 ThreadPool& pool);

}  // namespace riglint
