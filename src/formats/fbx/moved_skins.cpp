// A skin puts its vertices in the world, and engines draw them there. Maya then also moves them by however
// far the mesh's own node has gone since it was bound.
#include <algorithm>
#include <cmath>

#include "formats/fbx/import.hpp"
#include "simulate/player.hpp"

namespace riglint::fbx {
namespace {

/// Differences below this share are rounding.
constexpr double bind_slack = 1e-3;

bool ever_changes(const Curve& curve) {
  for (std::size_t i = curve.width; i < curve.values.size(); ++i) {
    const double first = curve.values[i % curve.width];
    if (std::abs(curve.values[i] - first) > bind_slack * std::max(1.0, std::abs(first))) return true;
  }
  return false;
}

std::vector<bool> nodes_that_clips_move(const Rig& rig) {
  std::vector<bool> moved(rig.nodes.size());
  const auto mark = [&](const Track& track) {
    if (track.property != Property::parameter && ever_changes(track.curve)) moved[track.target] = true;
  };
  for (const Clip& clip : rig.clips) {
    std::ranges::for_each(clip.tracks, mark);
    for (const Layer& layer : clip.layers) std::ranges::for_each(layer.tracks, mark);
  }
  mark_descendants(rig, moved);
  return moved;
}

bool is_in_place(const Affine& now, const Affine& bound) {
  const auto is_near = [](const Vec3& a, const Vec3& b, double size) {
    return glm::length(a - b) <= bind_slack * size;
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_near(now.linear[axis], bound.linear[axis], glm::length(bound.linear[axis]))) return false;
  }
  return is_near(now.translation, bound.translation, 1 + glm::length(bound.translation));
}

}  // namespace

void note_moved_skins(Import& import) {
  if (import.program != Program::maya || import.skins_bound_at.empty()) return;
  const std::vector<bool> moved = nodes_that_clips_move(import.rig);
  const Pose on_screen = Player(import.rig, nullptr).pose(0);
  for (const auto& [node, bound] : import.skins_bound_at) {
    if (!moved[node] && is_in_place(on_screen.nodes[node].world, bound)) continue;
    import.leave_out(
        "a skinned mesh's own transform, which Maya applies on top of the skin, so that a scale there can "
        "show twice in Maya and once here",
        import.models[node]->name);
  }
}

}  // namespace riglint::fbx
