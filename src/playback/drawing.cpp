#include "playback/drawing.hpp"

#include <algorithm>

namespace riglint {
namespace {

constexpr std::size_t most_joints = 600;
constexpr std::size_t most_pictures = 600;

}  // namespace

DrawnSkeleton drawn_skeleton(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  DrawnSkeleton skeleton;
  std::vector<int> joint_of(rig.nodes.size(), -1);
  for (NodeId id = 0; id < rig.nodes.size() && skeleton.nodes.size() < most_joints; ++id) {
    if (!facts.moves_geometry(id)) continue;
    const NodeId parent = rig.nodes[id].parent;
    skeleton.parents.push_back(parent == no_id ? -1 : joint_of[parent]);
    joint_of[id] = static_cast<int>(skeleton.nodes.size());
    skeleton.nodes.push_back(id);
  }
  return skeleton;
}

Outlines outlines_of(Snapshot& snapshot, const StageView& stage, Silhouette& silhouette) {
  const PosedMesh& posed = snapshot.mesh();
  return posed.empty() ? Outlines{} : stage.outlines(silhouette.contours(posed), posed.origin());
}

std::set<std::size_t> frames_to_draw(std::size_t frames, std::set<std::size_t> wanted, std::size_t room) {
  const std::size_t count = std::clamp<std::size_t>(room, 2, most_pictures);
  const std::size_t stride = (frames + count - 1) / count;
  for (std::size_t index = 0; index < frames; index += stride) wanted.insert(index);
  wanted.insert(frames - 1);
  return wanted;
}

}  // namespace riglint
