#include "measure/squash_sites.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "measure/floor.hpp"
#include "measure/rest_bounds.hpp"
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
/// Of a figure's size. Anything smaller under the same node may be its pet or its prop.
constexpr double least_peer_size = 0.5;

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

/// By node: how much of the surface takes its scale.
std::vector<double> scaled_shares(const Rig& rig, const std::vector<double>& shares) {
  std::vector<double> scaled = shares;
  std::vector<double> passed_up = shares;  // to the nodes above its parent
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    const Node& node = rig.nodes[id];
    constexpr std::array cut_off{Inherit::no_scale, Inherit::translation_only, Inherit::heading,
                                 Inherit::heading_unmirrored};
    if (node.parent == no_id || std::ranges::count(cut_off, node.rest.inherit) > 0) continue;
    passed_up[node.parent] += passed_up[id];
    if (node.rest.inherit != Inherit::skip_parent) scaled[node.parent] += passed_up[id];
  }
  return scaled;
}

/// By node: whether it carries another of the cast. One that rides on this figure is no other.
std::vector<bool> carriers_of_others(const RigFacts& facts, const Figure& figure,
                                     std::span<const std::uint32_t> cast) {
  std::vector<bool> is_own(facts.rig().nodes.size());
  for (const NodeId node : figure.nodes) is_own[node] = true;
  mark_descendants(facts.rig(), is_own);
  std::vector<bool> carries(is_own.size());
  for (const std::uint32_t index : cast) {
    const Figure& other = facts.figures().all[index];
    if (other.size < least_peer_size * figure.size) continue;
    for (const NodeId node : other.nodes) carries[node] = !is_own[node];
  }
  mark_ancestors(facts.rig(), carries);
  return carries;
}

std::vector<NodeId> tops_under(const RigFacts& facts, const std::vector<double>& carried,
                               const std::vector<bool>& has_collider, const std::vector<bool>& has_others) {
  const Rig& rig = facts.rig();
  // What draws and collides on one node cannot be parted by a parent, and is named all the same.
  const auto must_stay = [&](NodeId id) {
    const bool is_placed_by_game = rig.is_engine_scene() && rig.nodes[id].parent == no_id;
    return has_others[id] || ((has_collider[id] || is_placed_by_game) && !facts.holds_geometry(id));
  };
  std::vector<NodeId> tops;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    if (carried[id] > 0 && !must_stay(id) && (parent == no_id || must_stay(parent))) tops.push_back(id);
  }
  return tops;
}

bool is_near(double level, double feet_level, const Figure& figure) {
  return std::abs(level - feet_level) <= at_feet_share * figure.height;
}

/// A rest pose can be stale, as in a prefab that was unpacked before its model was resized. It is never seen
/// then, since the clips put every bone in its place. A clip that places none, such as a blink, has no say.
bool most_clips_start_on(double level, const RigFacts& facts, const Figure& figure) {
  const Rig& rig = facts.rig();
  std::vector<bool> is_carrier(rig.nodes.size());
  for (const NodeId node : figure.nodes) is_carrier[node] = true;
  mark_ancestors(rig, is_carrier);
  const auto places_figure = [&](const Track& track) {
    return track.property == Property::translation && is_carrier[track.target];
  };
  int lead = 0;
  for (const Clip& clip : rig.clips) {
    if (std::ranges::none_of(clip.tracks, places_figure)) continue;
    const Player player(rig, &clip);
    Snapshot start(facts, player);
    start.take(0, FrozenScales::nothing());
    const Box box = start.bounds(figure.parts);
    lead += !box.empty() && is_near(level, box.bottom(rig.up), figure) ? 1 : -1;
  }
  return lead > 0;
}

/// Under the figure's own origin, unless that lies beside it.
void find_feet(const RigFacts& facts, const Figure& figure, const Pose& rest, const Box& box,
               SquashSites& sites) {
  const Vec3& up = facts.rig().up;
  const Vec3 origin = sites.tops.empty() ? Vec3{0.0} : rest.nodes[sites.tops.front()].world.translation;
  const double bottom = box.empty() ? figure.floor_level : box.bottom(up);
  sites.feet = along_floor(origin, up) + bottom * up;
  if (!box.empty() && box.gap_to({sites.feet, sites.feet}) > at_feet_share * figure.height) {
    sites.feet = along_floor(box.middle(), up) + bottom * up;
  }
  const double level = glm::dot(origin, up);
  if (bottom - level > standing_share * figure.height && most_clips_start_on(level, facts, figure)) {
    sites.drop_in_clips = bottom - level;
    sites.feet -= sites.drop_in_clips * up;
  }
  sites.is_origin_at_feet =
      is_near(0, glm::dot(sites.feet, up), figure) &&
      (box.empty() || box.gap_to({bottom * up, bottom * up}) <= at_feet_share * figure.height);
}

NodeId body_or_root_of(const Rig& rig, const Figure& figure) {
  NodeId node = figure.body != no_id ? figure.body : figure.nodes.front();
  while (!rig.nodes[node].body && rig.nodes[node].parent != no_id) node = rig.nodes[node].parent;
  return node;
}

}  // namespace

std::vector<std::uint32_t> figures_to_squash(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  const std::vector<Figure>& all = facts.figures().all;
  std::vector<bool> is_animated(rig.nodes.size());
  for (NodeId id = 0; id < is_animated.size(); ++id) is_animated[id] = facts.is_animated(id);
  mark_descendants(rig, is_animated);
  const auto is_still = [&](std::uint32_t i) {
    return all[i].body == no_id &&
           std::ranges::none_of(all[i].nodes, [&](NodeId node) -> bool { return is_animated[node]; });
  };
  std::vector<std::uint32_t> chosen(all.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  std::erase_if(chosen, [&](std::uint32_t i) { return all[i].is_scenery; });
  if (!std::ranges::all_of(chosen, is_still)) std::erase_if(chosen, is_still);
  std::ranges::stable_sort(chosen, {}, [&](std::uint32_t i) { return -all[i].size; });

  RestBounds bounds(facts);
  std::vector<Box> boxes(all.size());
  std::map<NodeId, std::vector<std::uint32_t>> shown_by_root;
  for (const std::uint32_t i : chosen) {
    boxes[i] = bounds.of(all[i].parts);
    if (bounds.shows(all[i].parts)) shown_by_root[body_or_root_of(rig, all[i])].push_back(i);
  }
  std::erase_if(chosen, [&](std::uint32_t i) {
    const bool is_hidden = !bounds.shows(all[i].parts);
    const auto goes_with = [&](std::uint32_t host) {
      const double step = std::abs(boxes[i].bottom(rig.up) - boxes[host].bottom(rig.up));
      return is_hidden || (host != i && all[host].body != no_id) ||
             (all[i].size < all[host].size && step > standing_share * all[host].height &&
              boxes[i].gap_to(boxes[host]) <= 0);
    };
    return all[i].body == no_id &&
           std::ranges::any_of(shown_by_root[body_or_root_of(rig, all[i])], goes_with);
  });
  return chosen;
}

SquashSites find_squash_sites(const RigFacts& facts, const Figure& figure,
                              std::span<const std::uint32_t> cast) {
  const Rig& rig = facts.rig();
  const Player player(rig, nullptr);
  Snapshot rest(facts, player);
  rest.take(0, FrozenScales::all_but(facts.hidden_at_rest()));
  SquashSites found{.shares = surface_shares(rest, figure)};

  std::vector<double> carried = found.shares;
  std::vector<bool> has_collider(rig.nodes.size());
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    const Node& node = rig.nodes[id];
    has_collider[id] = node.body || !node.colliders.empty();
    if (node.parent != no_id) carried[node.parent] += carried[id];
  }
  mark_ancestors(rig, has_collider);
  const std::vector<bool> has_others = carriers_of_others(facts, figure, cast);
  const std::vector<double> scaled = scaled_shares(rig, found.shares);
  found.tops = tops_under(facts, carried, has_collider, has_others);
  find_feet(facts, figure, rest.pose(), RestBounds(facts).of(figure.parts), found);
  const double feet = glm::dot(found.feet, rig.up);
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
         .is_at_feet = is_near(drop, 0, figure),
         .is_whole = carried[id] >= whole_share,
         .is_upright = std::abs(glm::dot(axis, rig.up)) >= std::cos(to_radians(most_lean_deg)),
         .scales_collider = has_collider[id],
         .scales_others = has_others[id],
         .is_ignored = scaled[id] < least_carried_share * carried[id],
         .is_keyed = !facts.scale_tracks(id).empty(),
         .is_turned = facts.is_turned(id),
         .is_out_of_reach = has_bones && joints[id]});
  }
  // Of equals the highest comes first: it is the one that a game's code has at hand.
  std::ranges::stable_sort(found.best_first, {}, [](const SquashSite& site) {
    return std::tuple(!site.is_safe(), site.scales_collider || site.scales_others, site.is_ignored,
                      !site.is_whole, !site.is_at_feet, !site.lacks_only_a_pivot(), site.is_turned,
                      site.is_at_feet ? 0 : glm::length(site.to_feet));
  });
  return found;
}

}  // namespace riglint
