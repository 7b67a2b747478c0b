#include "measure/squash_sites.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "measure/floor.hpp"
#include "measure/scale_sources.hpp"
#include "simulate/code_squash.hpp"
#include "simulate/coverage.hpp"

namespace riglint {
namespace {

constexpr double least_carried_share = 0.5;
constexpr double whole_share = 0.99;
/// A squash to a half about a pivot this near the feet lifts them by 2% of the height.
constexpr double at_feet_share = 0.04;
constexpr double most_lean_deg = 5;

/// By node, and adding up to 1.
std::vector<double> surface_shares(Snapshot& rest, const Figure& figure) {
  std::vector<double> shares;
  measure_coverage(rest.mesh(figure.parts), rest.areas(figure.parts), rest.pose().nodes.size(), shares);
  double sum = 0;
  for (const NodeId node : figure.nodes) sum += shares[node];
  // A figure that is switched off at rest has no picture to go by.
  for (const NodeId node : figure.nodes) {
    shares[node] = sum > 0 ? shares[node] / sum : 1 / static_cast<double>(figure.nodes.size());
  }
  return shares;
}

std::vector<NodeId> tops_under(const RigFacts& facts, const std::vector<double>& carried,
                               const std::vector<bool>& has_collider) {
  const Rig& rig = facts.rig();
  std::vector<NodeId> tops;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    // What draws and collides on one node cannot be parted by a parent, and is named all the same.
    const bool must_stay = has_collider[id] && !facts.holds_geometry(id);
    const bool is_first = parent == no_id || (has_collider[parent] && !facts.holds_geometry(parent));
    if (carried[id] > 0 && is_first && !must_stay) tops.push_back(id);
  }
  return tops;
}

}  // namespace

SquashSites find_squash_sites(const RigFacts& facts, const Figure& figure) {
  const Rig& rig = facts.rig();
  const Player player(rig, nullptr);
  Snapshot rest(facts, player);
  rest.take(0, FrozenScales::all_but(facts.hidden_at_rest()));
  SquashSites found{.shares = surface_shares(rest, figure)};
  const Box box = rest.bounds(figure.parts);
  const double feet = box.empty() ? figure.floor_level : box.bottom(rig.up);

  std::vector<double> carried = found.shares;
  std::vector<bool> has_collider(rig.nodes.size());
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    const Node& node = rig.nodes[id];
    if (node.body || !node.colliders.empty()) has_collider[id] = true;
    if (node.parent == no_id) continue;
    carried[node.parent] += carried[id];
    if (has_collider[id]) has_collider[node.parent] = true;
  }
  const bool has_bones = facts.engine() == Engine::godot && !brings_its_runtime(rig) && rig.dimensions == 3;
  const std::vector<bool> joints = skin_joints(rig);
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (carried[id] < least_carried_share) continue;
    const double drop = glm::dot(pivot_of(facts, rest.pose(), {ScaleSource::Type::node, id}), rig.up) - feet;
    const Vec3 axis = rest.pose().nodes[id].turn[upright_axis(rig, rest.pose(), id)];
    found.best_first.push_back(
        {.node = id,
         .share = std::min(carried[id], 1.0),
         .to_feet = -drop * rig.up,
         .is_at_feet = std::abs(drop) <= at_feet_share * figure.height,
         .is_whole = carried[id] >= whole_share,
         .is_upright = std::abs(glm::dot(axis, rig.up)) >= std::cos(to_radians(most_lean_deg)),
         .scales_collider = has_collider[id],
         .is_keyed = !facts.scale_tracks(id).empty(),
         .is_turned = facts.is_turned(id),
         .is_out_of_reach = has_bones && joints[id]});
  }
  // Of equals the highest comes first: it is the one that a game's code has at hand.
  std::ranges::stable_sort(found.best_first, {}, [](const SquashSite& site) {
    return std::tuple(!site.is_safe(), site.scales_collider, !site.is_whole, !site.is_at_feet,
                      !site.lacks_only_a_pivot(), site.is_turned,
                      site.is_at_feet ? 0 : glm::length(site.to_feet));
  });
  found.tops = tops_under(facts, carried, has_collider);
  return found;
}

}  // namespace riglint
