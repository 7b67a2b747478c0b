#include "lint/suggest_contacts.hpp"

#include <algorithm>
#include <limits>

#include "lint/selection.hpp"
#include "lint/workload.hpp"
#include "measure/floor.hpp"
#include "simulate/player.hpp"
#include "simulate/skinning.hpp"
#include "simulate/timeline.hpp"

namespace riglint {
namespace {

constexpr std::size_t most_contacts = 4;  // a quadruped's feet
/// A vertex belongs to the one node that has more than this share of it.
constexpr double owning_weight = 0.5;

/// The vertices that one node has on the floor.
struct Sole {
  NodeId node = no_id;
  std::size_t count = 0;
  Vec3 sum{0.0};
  double lowest = std::numeric_limits<double>::max();
};

std::vector<NodePoint> contacts_in(const Rig& rig, const Pose& pose, const PosedMesh& posed, double reach) {
  std::vector<Sole> soles(rig.nodes.size());
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    const std::span<const Float4> points = posed.points(piece);
    for (std::size_t v = 0; v < points.size(); ++v) {
      const Vec3 point = posed.origin() + Vec3{points[v][0], points[v][1], points[v][2]};
      const double height = glm::dot(point, rig.up);
      if (!(height <= ground_under(rig) + reach)) continue;
      for_each_influence(*piece.part, *piece.mesh, v, [&](NodeId node, double weight) {
        if (weight > owning_weight) {
          soles[node] = {node, soles[node].count + 1, soles[node].sum + point,
                         std::min(soles[node].lowest, height)};
        }
      });
    }
  }
  std::ranges::stable_sort(soles, std::greater{}, &Sole::count);
  std::vector<NodePoint> contacts;
  for (const Sole& sole : soles) {
    if (sole.count == 0 || contacts.size() == most_contacts) break;
    const Vec3 middle = sole.sum / static_cast<double>(sole.count);
    const Vec3 point = middle + rig.up * (sole.lowest - glm::dot(middle, rig.up));
    if (const auto node_from_world = inverse(pose.drawn(sole.node))) {
      contacts.push_back({sole.node, *node_from_world * point});
    }
  }
  return contacts;
}

}  // namespace

std::vector<NodePoint> suggest_contacts(const Rig& rig) {
  const RigFacts facts(rig);
  if (!facts.has_geometry() || !has_one_ground(rig)) return {};
  const double reach = touching_share * facts.height();
  Pose pose;
  PosedMesh posed;
  const auto stands = [&](const Clip* clip, double time_s) {
    Player(rig, clip).pose(time_s, FrozenScales::everything(), pose);
    posed.skin(facts.surface(), pose);
    return !posed.empty() && is_on_floor(facts, no_id, rig.up * posed.lowest(rig.up));
  };
  if (stands(nullptr, 0)) return contacts_in(rig, pose, posed, reach);
  require_bearable_work(rig, chosen_clips(rig), std::nullopt);
  for (const Clip& clip : rig.clips) {
    const Timeline timeline(clip);
    for (std::size_t i = 0; i < timeline.size(); ++i) {
      if (stands(&clip, timeline.time_s(i))) return contacts_in(rig, pose, posed, reach);
    }
  }
  return {};
}

}  // namespace riglint
