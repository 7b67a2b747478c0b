#include "repair/scene/keep_skew.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "repair/correspondence.hpp"
#include "repair/holdings.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/square_basis.hpp"
#include "repair/scene/local_keys.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// The values of one node's two leaves, moment by moment.
struct SkewLeaves {
  NodeId node = no_id;
  NodeId outer_id = no_id;
  NodeId inner_id = no_id;
  std::size_t shown_at = 0;  // in a `ShownPose`
  std::vector<LocalValues> outer;
  std::vector<LocalValues> inner;
  Mat3 last_axes{1.0};

  void add(const Pose& pose, const ShownPose& shown);
};

/// The axes along which a matrix only scales. Of the equal ways to list them, that nearest to `near`.
Mat3 stretch_axes_near(const Mat3& stretch, const Mat3& near) {
  // Where two scales are equal the axes are free, and this settles them where they were.
  const Mat3 nudge = scale_columns(near, {1e-6, 2e-6, 3e-6}) * glm::transpose(near);
  const Mat3 found = principal_axes(glm::transpose(stretch) * stretch + nudge).axes;
  Mat3 best{1.0};
  double best_likeness = -1;
  std::array order{0, 1, 2};
  do {
    Mat3 axes{found[order[0]], found[order[1]], found[order[2]]};
    const Vec3 cosines = diagonal_of(glm::transpose(near) * axes);
    const double likeness = glm::dot(cosines, signs(cosines));
    if (likeness <= best_likeness) continue;
    best_likeness = likeness;
    best = scale_columns(axes, signs(cosines));
  } while (std::next_permutation(order.begin(), order.end()));
  if (glm::determinant(best) < 0) best[0] = -best[0];
  return best;
}

void SkewLeaves::add(const Pose& pose, const ShownPose& shown) {
  const std::optional<Affine> node_from_world = inverse(pose.nodes[node].world);
  const Mat3 stretch = node_from_world ? node_from_world->linear * shown[shown_at].linear : Mat3{1.0};
  last_axes = stretch_axes_near(stretch, last_axes);
  const Mat3 stretched = stretch * last_axes;
  Mat3 turn = polar_turn(stretched).value_or(last_axes);
  if (glm::determinant(turn) < 0) turn[0] = -turn[0];
  outer.push_back({.turn = turn, .scale = diagonal_of(glm::transpose(turn) * stretched)});
  inner.push_back({.turn = glm::transpose(last_axes)});
}

std::string unused_name(const Rig& rig, std::string name) {
  while (std::ranges::count(rig.nodes, name, &Node::name) > 0) name += '_';
  return name;
}

NodeId child_named(const Rig& rig, NodeId parent, const std::string& name) {
  const auto is_it = [&](const Node& node) { return node.parent == parent && node.name == name; };
  return static_cast<NodeId>(std::ranges::find_if(rig.nodes, is_it) - rig.nodes.begin());
}

/// A childless node has kept its stretch, which would skew a leaf that turns.
void even_out(const Rig& rig, NodeId node, std::vector<Edit>& edits) {
  const double size = even_part(rig.nodes[node].rest_scale());
  const Transform even{.scale = Vec3{size > 0 ? size : 1}};
  edits.push_back({SetRest{.node = node, .scale = even.scale}, ""});
  for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
    if (ClipKeys(rig, &rig.clips[clip]).has(node, Property::scale)) {
      add_rest_key(rig, clip, rest_track(Property::scale, node, even), rig.nodes[node].name, edits);
    }
  }
}

std::vector<Edit> key_leaves(const Rig& rig, std::span<const NodeId> nodes, std::vector<SkewLeaves> at_rest,
                             const ShownPoses& shown) {
  std::vector<Edit> edits;
  Pose pose = Player(rig, nullptr).pose(0);
  for (SkewLeaves& leaves : at_rest) {
    leaves.add(pose, shown.rest);
    edits.push_back(local_rest(rig, leaves.outer_id, leaves.outer.front()));
    edits.push_back(local_rest(rig, leaves.inner_id, leaves.inner.front()));
    leaves.outer = leaves.inner = {};
  }
  for (const ShownClip& clip : shown.clips) {
    std::vector<SkewLeaves> moved;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (std::ranges::binary_search(clip.moved, nodes[i])) moved.push_back(at_rest[i]);
    }
    const std::vector<double> times_s = frame_times_s(rig, clip, shown.fps);
    const Player player(rig, &rig.clips[clip.clip]);
    for (std::size_t frame = 0; frame < times_s.size(); ++frame) {
      player.pose(times_s[frame], FrozenScales::nothing(), pose);
      for (SkewLeaves& leaves : moved) leaves.add(pose, clip.frames[frame]);
    }
    const auto key = [&](NodeId leaf, Property property, std::span<const LocalValues> values) {
      edits.push_back({SetTrack{clip.clip, local_track(rig, leaf, property, times_s, values)}, ""});
    };
    for (const SkewLeaves& leaves : moved) {
      key(leaves.outer_id, Property::rotation, leaves.outer);
      key(leaves.outer_id, Property::scale, leaves.outer);
      key(leaves.inner_id, Property::rotation, leaves.inner);
    }
  }
  return edits;
}

}  // namespace

Rig keep_skew(const Rig& exported, const Rig& rebaked, std::span<const NodeId> nodes, const ShownPoses& shown,
              const EditAndRead& edit) {
  const std::vector<Holding> holdings = find_holdings(RigFacts(exported));
  const auto outer_name = [&](NodeId node) {
    return unused_name(exported, exported.nodes[node].name + "_skew");
  };

  // A leaf can be given a leaf only once it is in the file.
  std::vector<Edit> edits;
  std::vector<NodeId> now = Correspondence(exported, rebaked).nodes;
  for (const NodeId node : nodes) {
    if (std::ranges::count(exported.nodes, node, &Node::parent) == 0) even_out(rebaked, now[node], edits);
    edits.push_back({AddLeaf{.parent = now[node], .name = outer_name(node)}, ""});
  }
  Rig rig = edit(rebaked, edits);

  edits.clear();
  now = Correspondence(exported, rig).nodes;
  for (const NodeId node : nodes) {
    const NodeId outer = child_named(rig, now[node], outer_name(node));
    edits.push_back({AddLeaf{.parent = outer, .name = holdings[node].leaf_name}, ""});
  }
  rig = edit(rig, edits);

  now = Correspondence(exported, rig).nodes;
  std::vector<SkewLeaves> leaves;
  leaves.reserve(nodes.size());
  for (const NodeId node : nodes) {
    const NodeId outer = child_named(rig, now[node], outer_name(node));
    const auto shown_at =
        static_cast<std::size_t>(std::ranges::find(shown.nodes, node) - shown.nodes.begin());
    leaves.push_back({now[node], outer, child_named(rig, outer, holdings[node].leaf_name), shown_at});
  }
  return edit(rig, key_leaves(rig, nodes, std::move(leaves), shown));
}

}  // namespace riglint
