// A vertex that follows no bone is a fault only as far as its neighbours leave it. So each is followed
// through the clips twice: where it stays, and where its neighbour's weights would take it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "checks/skin/skin.hpp"
#include "checks/warn_and_error.hpp"
#include "support/disjoint_sets.hpp"

namespace riglint {
namespace {

/// Neighbours move alike, so a spread of this many speaks for a part.
constexpr std::size_t most_followed = 128;
/// A piece with no edge to the rest, such as an eye, belongs to what lies within this share of the height.
constexpr double loose_piece_reach = 0.02;

struct Straggler {
  CarriedPoint stays;
  CarriedPoint should;
  bool is_loose = false;  // of a piece that has no weighted vertex
};

struct Stragglers {
  std::uint32_t part = 0;
  std::vector<bool> is_unweighted;  // by vertex
  NodeId spare_joint = no_id;
  std::vector<Straggler> followed;
};

struct Tear {
  double length = 0;
  std::optional<std::size_t> clip;
  int frame = 0;
  double joined_length = 0;  // the farthest of those that are not loose

  void add(const Tear& other) {
    const double joined = std::max(joined_length, other.joined_length);
    if (other.length > length) *this = other;
    joined_length = joined;
  }
};

template <typename Item>
std::vector<Item> spread_of(const std::vector<Item>& items) {
  std::vector<Item> spread;
  for (std::size_t i = 0; i < items.size(); i += items.size() / most_followed + 1) spread.push_back(items[i]);
  return spread;
}

/// Where a format needs a weight on every vertex, an exporter adds a joint for those that have none. It lies
/// still at the skeleton's origin, is no part of its tree, and shares no vertex with another.
bool is_spare_joint(const SkinRun& skins, std::uint32_t index, std::uint32_t slot) {
  const RigFacts& facts = skins.run.facts;
  const Part& part = skins.rig.parts[index];
  const NodeId node = part.joints[slot].node;
  if (part.joints.size() < 2 || !facts.children(node).empty() || facts.is_animated(node) ||
      glm::length(skins.rig.nodes[node].rest.translation) > 1e-6 || !skins.rig.constraints.empty()) {
    return false;
  }
  const auto is_above = [&](const Joint& joint) {
    return joint.node != node && is_within(skins.rig, node, joint.node);
  };
  const auto is_shared = [&](const Influence& influence) {
    return influence.joint == slot && influence.weight < 1;
  };
  return std::ranges::none_of(part.joints, is_above) &&
         std::ranges::none_of(skins.mesh_of(index).influences, is_shared);
}

std::optional<Stragglers> stragglers_of(const SkinRun& skins, std::uint32_t index) {
  const Part& part = skins.rig.parts[index];
  const Mesh& mesh = skins.mesh_of(index);
  Stragglers found{index};
  const auto mark = [&](std::uint32_t vertex) {
    found.is_unweighted.resize(mesh.vertex_count());
    found.is_unweighted[vertex] = true;
  };
  for (const WeightSum& stated : mesh.odd_sums) {
    if (stated.sum == 0) mark(stated.vertex);
  }
  // Exporters add the spare joint last.
  const auto slot = static_cast<std::uint32_t>(part.joints.size() - 1);
  if (!mesh.position_per_influence && is_spare_joint(skins, index, slot)) {
    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
      if (std::ranges::count(influences_at(mesh, vertex), slot, &Influence::joint) == 0) continue;
      mark(vertex);
      found.spare_joint = part.joints[slot].node;
    }
  }
  if (found.is_unweighted.empty()) return std::nullopt;
  return found;
}

/// A place in the rest pose, as the nodes of `like` would carry it.
CarriedPoint carried_like(CarriedPoint like, const Vec3& place, const Pose& rest) {
  for (auto& [held, weight] : like) held.offset = inverse(rest.drawn(held.node)).value_or(Affine{}) * place;
  return like;
}

/// A reader may lend a vertex with no weight to some joint, as one viewer does. Others leave it with its
/// mesh.
CarriedPoint left_behind(const SkinRun& skins, const Stragglers& of, std::uint32_t vertex) {
  CarriedPoint point = skins.carried(of.part, vertex);
  const NodeId node = skins.rig.parts[of.part].node;
  if (skins.mesh_of(of.part).position_per_influence || point.front().first.node == of.spare_joint) {
    return point;
  }
  return carried_like({{{node}, 1}}, place_of(point, skins.rest_pose()), skins.rest_pose());
}

void follow_edges(const SkinRun& skins, Stragglers& of) {
  const Mesh& mesh = skins.mesh_of(of.part);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t from : triangle) {
      for (const std::uint32_t to : triangle) {
        if (of.is_unweighted[from] && !of.is_unweighted[to]) edges.emplace_back(from, to);
      }
    }
  }
  for (const auto& [vertex, neighbour] : spread_of(edges)) {
    const std::optional<Vec3> at =
        mesh.position_per_influence ? std::nullopt : std::optional<Vec3>(mesh.positions[vertex]);
    of.followed.push_back({left_behind(skins, of, vertex), skins.carried(of.part, neighbour, at)});
  }
}

struct WeightedVertex {
  Vec3 place;  // in the rest pose
  std::uint32_t part;
  std::uint32_t vertex;
};

/// Sorted by x.
std::vector<WeightedVertex> weighted_vertices(const SkinRun& skins, const PartList& parts,
                                              const std::vector<Stragglers>& all) {
  std::vector<WeightedVertex> vertices;
  for (const std::uint32_t part : parts) {
    const auto own = std::ranges::find(all, part, &Stragglers::part);
    for (std::uint32_t vertex = 0; vertex < skins.mesh_of(part).vertex_count(); ++vertex) {
      if (own != all.end() && own->is_unweighted[vertex]) continue;
      const Vec3 place = place_of(skins.carried(part, vertex), skins.rest_pose());
      if (is_finite(place)) vertices.push_back({place, part, vertex});
    }
  }
  std::ranges::stable_sort(vertices, {}, [](const WeightedVertex& each) { return each.place.x; });
  return vertices;
}

void follow_loose_piece(const SkinRun& skins, std::span<const std::uint32_t> vertices,
                        std::span<const WeightedVertex> others, Stragglers& of) {
  const Pose& rest = skins.rest_pose();
  for (const std::uint32_t vertex : vertices) {
    CarriedPoint stays = left_behind(skins, of, vertex);
    const Vec3 place = place_of(stays, rest);
    double reach = loose_piece_reach * skins.height_of(of.part);
    const WeightedVertex* nearest = nullptr;
    auto other = std::ranges::lower_bound(others, place.x - reach, {},
                                          [](const WeightedVertex& each) { return each.place.x; });
    for (; other != others.end() && other->place.x <= place.x + reach; ++other) {
      if (!(glm::distance(other->place, place) < reach)) continue;
      reach = glm::distance(other->place, place);
      nearest = &*other;
    }
    if (nearest == nullptr) continue;
    of.followed.push_back(
        {std::move(stays), carried_like(skins.carried(nearest->part, nearest->vertex), place, rest), true});
  }
}

/// Those that a triangle draws.
std::vector<std::uint32_t> drawn_stragglers(const Mesh& mesh, const Stragglers& of) {
  std::vector<std::uint32_t> vertices;
  for (const Triangle& triangle : mesh.triangles) {
    std::ranges::copy_if(triangle, std::back_inserter(vertices),
                         [&](std::uint32_t vertex) { return of.is_unweighted[vertex]; });
  }
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

/// Those from which no edges lead to a weighted vertex.
std::vector<std::uint32_t> loose_stragglers(const Mesh& mesh, const Stragglers& of) {
  const auto weighted = static_cast<std::uint32_t>(mesh.vertex_count());  // stands for them all
  DisjointSets joined(mesh.vertex_count() + 1);
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : triangle) {
      joined.join(triangle[0], vertex);
      if (!of.is_unweighted[vertex]) joined.join(weighted, vertex);
    }
  }
  std::vector<std::uint32_t> vertices = drawn_stragglers(mesh, of);
  std::erase_if(vertices, [&](std::uint32_t vertex) { return joined.find(vertex) == joined.find(weighted); });
  return vertices;
}

/// The worst of each, over the clips and the rest pose.
std::vector<Tear> measure_tears(const SkinRun& skins, const std::vector<Stragglers>& all) {
  const RigRun& run = skins.run;
  std::vector<std::vector<Tear>> by_clip(run.clips.size() + 1, std::vector<Tear>(all.size()));
  run.pool.for_each(by_clip.size(), [&](std::size_t c) {
    const ClipRun clip(run.facts, c > 0 ? std::optional(run.clips[c - 1]) : std::nullopt, run.fps, run.pool);
    Pose pose;
    for (std::size_t index = 0; index < clip.timeline.size(); ++index) {
      clip.player.pose(clip.timeline.time_s(index), clip.as_played(), pose);
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (!is_shown(skins.rig.parts[all[i].part], pose, Opacity::visible)) continue;
        for (const Straggler& each : all[i].followed) {
          const double length = glm::distance(place_of(each.stays, pose), place_of(each.should, pose));
          by_clip[c][i].add(
              {length, clip.clip_index, clip.timeline.frame(index), each.is_loose ? 0 : length});
        }
      }
    }
  });
  std::vector<Tear> worst(all.size());
  for (const std::vector<Tear>& tears : by_clip) {
    for (std::size_t i = 0; i < all.size(); ++i) worst[i].add(tears[i]);
  }
  return worst;
}

Finding unweighted_finding(const SkinRun& skins, const Stragglers& of, const Tear& tear) {
  const Rig& rig = skins.rig;
  Finding found = skins.finding("unweighted", of.part, drawn_stragglers(skins.mesh_of(of.part), of));
  const std::size_t count = found.subject.vertices.size();
  const double share = tear.length / skins.height_of(of.part);
  found.value = static_cast<double>(count);
  found.unit = "vertices";
  found.displacement = share;
  found.severity = share > skins.limits.at("error") ? Severity::error : Severity::warning;
  found.headline = fmt::format("no bone of the skeleton moves {}", vertices_text(count, rig.parts[of.part]));
  found.add(Detail::Kind::evidence,
            of.spare_joint == no_id ? "no weight is set"
                                    : fmt::format("all the weight is on {}, which is outside the skeleton",
                                                  rig.nodes[of.spare_joint].name));
  if (share <= warn_limit(skins.limits)) {
    mitigate(found,
             {Severity::note, "none of its own clips takes their neighbours far enough to show it", true});
  } else if (tear.clip) {
    found.add(Detail::Kind::consequence, fmt::format("they stay behind, most of all on frame {} of {}",
                                                     tear.frame, rig.clips[*tear.clip].name));
  }
  if (tear.joined_length <= skins.limits.at("error") * skins.height_of(of.part)) {
    mitigate(found, {Severity::warning, "a piece with no edge to the rest may be meant to stay"});
  }
  set_remedies(found, rig, {{.kind = Remedy::Kind::weight_vertices, .node = found.cause}});
  return found;
}

}  // namespace

void find_unweighted(const SkinRun& skins, const PartList& parts, std::vector<Finding>& findings) {
  std::vector<Stragglers> all;
  for (const std::uint32_t part : parts) {
    std::optional<Stragglers> found = stragglers_of(skins, part);
    if (found && !drawn_stragglers(skins.mesh_of(part), *found).empty()) all.push_back(std::move(*found));
  }
  if (all.empty()) return;
  Lazy<std::vector<WeightedVertex>> others;
  for (Stragglers& of : all) {
    follow_edges(skins, of);
    const std::vector<std::uint32_t> loose = loose_stragglers(skins.mesh_of(of.part), of);
    if (loose.empty()) continue;
    follow_loose_piece(skins, spread_of(loose),
                       others.get([&] { return weighted_vertices(skins, parts, all); }), of);
  }
  const std::vector<Tear> tears = measure_tears(skins, all);
  for (std::size_t i = 0; i < all.size(); ++i) {
    findings.push_back(unweighted_finding(skins, all[i], tears[i]));
  }
}

}  // namespace riglint
