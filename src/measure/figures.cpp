// Parts are joined in two steps. Those that share a joint, or hang from one another, are one piece. A cut-out
// character is many such pieces under a bare root, and so is a crowd, so then each piece joins the larger one
// that it lies on. An engine's scene says which parts go together, so only a level's loose ones are joined
// so.
#include "measure/figures.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "measure/floor.hpp"
#include "measure/rest_bounds.hpp"
#include "measure/scene_figures.hpp"
#include "measure/standing.hpp"
#include "rig/subset.hpp"
#include "support/disjoint_sets.hpp"

namespace riglint {
namespace {

/// Pieces of like size are one figure only if they touch, give or take this share of the larger.
constexpr double touching_gap = 0.05;
/// A piece that one node moves with another, or that is below this share of its size, may float beside it...
constexpr double accessory_size = 0.5;
/// ...at up to this share of the larger's size.
constexpr double accessory_gap = 1;

struct Piece {
  PartList parts;
  Box box;
  NodeId top = no_id;    // the top-level node that it is under
  NodeId mover = no_id;  // the topmost animated node that it is under
  bool moves = false;
  bool is_shown = true;  // at rest; an effect or a spare prop is not

  [[nodiscard]] auto rank() const { return std::pair(is_shown, box.size()); }
};

std::vector<NodeId> nodes_followed_by(const RigFacts& facts, std::uint32_t part_index) {
  const Part& part = facts.rig().parts[part_index];
  const WeldedMesh& mesh = facts.surface().meshes[part.mesh];
  std::vector<NodeId> nodes;
  if (!part.joints.empty()) {
    for (const std::uint32_t slot : mesh.used_joints) nodes.push_back(part.joints[slot - 1].node);
  }
  if (nodes.empty() || std::ranges::count(mesh.influences, 0U, &Influence::joint) > 0) {
    nodes.push_back(part.node);
  }
  return nodes;
}

/// What stands on the ground may well be parented to it.
bool is_ground(const RigFacts& facts, RestBounds& bounds, const PartList& one_part) {
  const Rig& rig = facts.rig();
  const Part& part = rig.parts[one_part.front()];
  if (!part.joints.empty() || facts.is_animated(part.node) || facts.branches(part.node) == 0) return false;
  const Box box = bounds.of(one_part);
  return box.bottom(rig.up) + box.extent(rig.up) <= ground_under(rig, box) + touching_share * box.size();
}

/// `followed` has each part's nodes.
std::vector<Piece> find_pieces(const RigFacts& facts, RestBounds& bounds, const PartList& loose,
                               const std::vector<std::vector<NodeId>>& followed) {
  const Rig& rig = facts.rig();
  DisjointSets joined(rig.nodes.size());
  // By node: itself, or its nearest ancestor with vertices.
  std::vector<NodeId> holder(rig.nodes.size(), no_id);
  for (const std::uint32_t part : loose) {
    if (is_ground(facts, bounds, {part})) continue;
    for (const NodeId node : followed[part]) {
      holder[node] = node;
      joined.join(followed[part].front(), node);
      // A joint whose scale keys were moved to a leaf still holds the limbs that hang from it.
      const NodeId parent = rig.nodes[node].parent;
      if (parent != no_id && facts.is_scale_leaf(node) && !facts.scale_tracks(parent).empty()) {
        holder[parent] = parent;
      }
    }
  }
  std::vector<NodeId> top(rig.nodes.size());
  std::vector<NodeId> mover(rig.nodes.size());
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    top[id] = parent == no_id ? id : top[parent];
    mover[id] = parent != no_id && mover[parent] != no_id ? mover[parent]
                : facts.is_animated(id)                   ? id
                                                          : no_id;
    if (parent == no_id || holder[parent] == no_id) continue;
    joined.join(holder[parent], id);
    if (holder[id] == no_id) holder[id] = holder[parent];
  }
  std::map<std::uint32_t, Piece> by_set;
  for (const std::uint32_t part : loose) {
    Piece& piece = by_set[joined.find(followed[part].front())];
    piece.parts.push_back(part);
    piece.top = top[followed[part].front()];
    piece.mover = mover[followed[part].front()];
    piece.moves |= !rig.parts[part].morph_parameters.empty() ||
                   std::ranges::any_of(followed[part], [&](NodeId node) { return mover[node] != no_id; });
  }
  std::vector<Piece> pieces;
  pieces.reserve(by_set.size());
  for (auto& [set, piece] : by_set) pieces.push_back(std::move(piece));
  return pieces;
}

bool stands(const Rig& rig, const Box& box) {
  return !box.empty() &&
         std::abs(box.bottom(rig.up) - ground_under(rig, box)) <= standing_share * box.extent(rig.up);
}

bool may_belong_to(const Rig& rig, const Piece& lesser, const Piece& larger) {
  if (lesser.top == larger.top && !lesser.is_shown) return true;
  // What moves is no part of the ground or the wall behind it.
  if (lesser.top != larger.top || (lesser.moves && !larger.moves)) return false;
  const Vec3 middle = lesser.box.middle();
  const Vec3 beside = along_floor(middle - glm::clamp(middle, larger.box.low, larger.box.high), rig.up);
  const bool is_accessory = lesser.box.size() < accessory_size * larger.box.size() ||
                            (lesser.mover != no_id && lesser.mover == larger.mover);
  const bool are_peers =
      (stands(rig, lesser.box) && stands(rig, larger.box)) || (!is_accessory && lesser.moves);
  if (are_peers && beside != Vec3{0.0}) return false;
  return lesser.box.gap_to(larger.box) <= (is_accessory ? accessory_gap : touching_gap) * larger.box.size();
}

/// Each piece joins one other at most, so that a ball between two players does not make them one.
std::vector<PartList> join_pieces(const Rig& rig, std::vector<Piece> pieces) {
  // A sweep along x, so that a level of many props is not compared pair by pair.
  const auto reach_x = [](const Piece& piece, double side) {
    return (side < 0 ? piece.box.low.x : piece.box.high.x) + side * accessory_gap * piece.box.size();
  };
  std::ranges::stable_sort(pieces, {},
                           [&](const Piece& piece) { return std::pair(piece.top, reach_x(piece, -1)); });
  std::vector<std::uint32_t> host(pieces.size(), no_id);
  const auto claim = [&](std::uint32_t lesser, std::uint32_t larger) {
    return std::tuple(pieces[larger].is_shown, -pieces[lesser].box.gap_to(pieces[larger].box),
                      pieces[larger].box.size());
  };
  for (std::uint32_t a = 0; a < pieces.size(); ++a) {
    for (std::uint32_t b = a + 1; b < pieces.size() && pieces[b].top == pieces[a].top &&
                                  reach_x(pieces[b], -1) <= reach_x(pieces[a], 1);
         ++b) {
      const auto [lesser, larger] = pieces[a].rank() < pieces[b].rank() ? std::pair(a, b) : std::pair(b, a);
      if (may_belong_to(rig, pieces[lesser], pieces[larger]) &&
          (host[lesser] == no_id || claim(lesser, larger) > claim(lesser, host[lesser]))) {
        host[lesser] = larger;
      }
    }
  }
  DisjointSets joined(pieces.size());
  for (std::uint32_t i = 0; i < pieces.size(); ++i) joined.join(host[i] == no_id ? i : host[i], i);
  std::vector<PartList> lists(pieces.size());
  for (std::uint32_t i = 0; i < pieces.size(); ++i) {
    std::ranges::copy(pieces[i].parts, std::back_inserter(lists[joined.find(i)]));
  }
  std::erase(lists, PartList{});
  for (PartList& parts : lists) std::ranges::sort(parts);
  std::ranges::sort(lists);
  return lists;
}

/// Takes from `loose` all parts that a scene puts together.
std::vector<Figure> take_scene_figures(const Rig& rig, SceneBodies& bodies,
                                       const std::vector<std::vector<NodeId>>& followed, PartList& loose) {
  const FigureTops tops = find_figure_tops(rig);
  std::map<std::pair<NodeId, bool>, PartList> together;
  std::erase_if(loose, [&](std::uint32_t part) {
    const NodeId top = tops.of_node[followed[part].front()];
    if (top == no_id || tops.is_level[top]) return false;
    together[{top, bodies.hangs_below(top, part)}].push_back(part);
    return true;
  });
  std::vector<Figure> figures;
  figures.reserve(together.size());
  for (auto& [place, parts] : together) {
    const auto [top, hangs_below] = place;
    figures.push_back({.parts = std::move(parts), .body = rig.nodes[top].body && !hangs_below ? top : no_id});
  }
  return figures;
}

void assign_nodes(const Rig& rig, Figures& figures) {
  figures.by_node.assign(rig.nodes.size(), no_id);
  const auto offer = [&](NodeId node, std::uint32_t index) {
    const auto rank = [&](std::uint32_t i) {
      return std::pair(!figures.all[i].is_scenery, figures.all[i].height);
    };
    std::uint32_t& chosen = figures.by_node[node];
    if (index != no_id && (chosen == no_id || rank(index) > rank(chosen))) chosen = index;
  };
  for (std::uint32_t index = 0; index < figures.all.size(); ++index) {
    for (const NodeId node : figures.all[index].nodes) offer(node, index);
  }
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    if (rig.nodes[id].parent != no_id) offer(rig.nodes[id].parent, figures.by_node[id]);
  }
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    if (figures.by_node[id] == no_id && parent != no_id) figures.by_node[id] = figures.by_node[parent];
  }
}

void compare_heights(std::vector<Figure>& figures) {
  double tallest = 0;
  double second = 0;
  for (const Figure& figure : figures) {
    if (figure.is_scenery) continue;
    second = std::max(second, std::min(tallest, figure.height));
    tallest = std::max(tallest, figure.height);
  }
  for (Figure& figure : figures) {
    figure.is_alone = figures.size() == 1;
    figure.tallest_other = !figure.is_scenery && figure.height == tallest ? second : tallest;
  }
}

}  // namespace

Figures find_figures(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  std::vector<std::vector<NodeId>> followed(rig.parts.size());
  for (const std::uint32_t part : facts.drawn_parts()) followed[part] = nodes_followed_by(facts, part);
  RestBounds bounds(facts);
  Figures figures{.by_part = std::vector(rig.parts.size(), no_id)};
  PartList loose = facts.drawn_parts();
  std::erase_if(loose, [&](std::uint32_t part) { return facts.is_scenery(part); });
  std::optional<SceneBodies> bodies;
  if (rig.is_engine_scene()) {
    figures.all = take_scene_figures(rig, bodies.emplace(facts, bounds), followed, loose);
  }
  std::vector<Piece> pieces = find_pieces(facts, bounds, loose, followed);
  for (Piece& piece : pieces) {
    piece.is_shown = bounds.shows(piece.parts);
    piece.box = bounds.of(piece.parts);
  }

  for (PartList& parts : join_pieces(rig, pieces)) figures.all.push_back({std::move(parts)});
  for (const std::uint32_t part : facts.drawn_parts()) {
    if (facts.is_scenery(part)) figures.all.push_back({.parts = {part}, .is_scenery = true});
  }
  for (std::uint32_t index = 0; index < figures.all.size(); ++index) {
    Figure& figure = figures.all[index];
    for (const std::uint32_t part : figure.parts) {
      figures.by_part[part] = index;
      std::ranges::copy(followed[part], std::back_inserter(figure.nodes));
    }
    std::ranges::sort(figure.nodes);
    figure.nodes.erase(std::unique(figure.nodes.begin(), figure.nodes.end()), figure.nodes.end());
    const Box box = bounds.of(figure.parts);
    if (box.size() > 0) figure.height = figure.is_scenery ? box.size() : box.height(rig.up);
    figure.size = box.size();
    figure.ground_level = ground_under(rig, box);
    figure.floor_level = stands(rig, box) ? box.bottom(rig.up) : figure.ground_level;
    figure.is_sunk = !box.empty() && box.bottom(rig.up) < figure.floor_level;
    if (bodies) bodies->stand(figure, box);
  }
  compare_heights(figures.all);
  assign_nodes(rig, figures);
  return figures;
}

Figures cut_figures(const Figures& whole, const RigSubset& kept) {
  KeptIndices indices;
  for (const std::uint32_t part : kept.parts) indices.push_back(whole.by_part[part]);
  indices.settle();
  Figures figures;
  for (const std::uint32_t index : indices) {
    Figure& figure = figures.all.emplace_back(whole.all[index]);
    for (std::uint32_t& part : figure.parts) part = kept.parts.in_cut(part);
    for (NodeId& node : figure.nodes) node = kept.nodes.in_cut(node);
    for (NodeId& node : figure.collider_nodes) node = kept.nodes.in_cut(node);
    figure.body = kept.nodes.in_cut(figure.body);
  }
  for (const std::uint32_t part : kept.parts) figures.by_part.push_back(indices.in_cut(whole.by_part[part]));
  for (const NodeId node : kept.nodes) figures.by_node.push_back(indices.in_cut(whole.by_node[node]));
  return figures;
}

}  // namespace riglint
