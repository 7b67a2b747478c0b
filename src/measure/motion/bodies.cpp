#include "measure/motion/bodies.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "measure/figure_points.hpp"

namespace riglint {
namespace {

constexpr double key_noise = 1e-3;      // of the height, or in radians: baked keys wander this much
constexpr double main_body_parts = 3;   // a trunk has one part in so many of the rig's mass, and a limb less
constexpr double free_body_parts = 10;  // an object so many times lighter than the heaviest is debris

}  // namespace

Bodies::Bodies(const ClipRun& run, const Drawings& drawings)
    : run_(run), nodes_(run.rig.nodes.size()), owners_(run.rig.parts.size()) {
  weigh_parts(drawings, find_movement(drawings));
  for (auto id = static_cast<NodeId>(nodes_.size()); id-- > 0;) {
    NodeMass& node = nodes_[id];
    if (node.mass > 0) node.centre /= node.mass;
    if (!run.facts.has_geometry()) node.mass = 1;
    node.mass_under += node.mass;
    const NodeId parent = run.rig.nodes[id].parent;
    (parent == no_id ? total_mass_ : nodes_[parent].mass_under) += node.mass_under;
  }
  find_bodies();
}

double Bodies::diameter(NodeId node) const {
  return std::sqrt(mass_under(node) / std::numbers::pi) * (run_.rig.dimensions == 2 ? 2 : 1);
}

/// Finds which nodes move, and when each part is shown.
std::vector<Bodies::Visibility> Bodies::find_movement(const Drawings& drawings) {
  const double least_travel = key_noise * run_.facts.height();
  std::vector<Visibility> visibilities(owners_.size());
  const Pose first = run_.player.pose(drawings.time_s(0), run_.rest_scale());
  Pose pose;
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    run_.player.pose(drawings.time_s(i), run_.rest_scale(), pose);
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      NodeMass& node = nodes_[id];
      node.travel =
          std::max(node.travel, glm::distance(pose.drawn(id).translation, first.drawn(id).translation));
      node.moves = node.moves || run_.may_scale(id) || node.travel > least_travel ||
                   largest(column_lengths(pose.nodes[id].turn - first.nodes[id].turn)) > key_noise;
    }
    for (std::size_t part = 0; part < visibilities.size(); ++part) {
      if (is_shown(run_.rig.parts[part], pose, Opacity::visible) && visibilities[part].count++ == 0) {
        visibilities[part].first = i;
      }
    }
  }
  return visibilities;
}

void Bodies::weigh_parts(const Drawings& drawings, const std::vector<Visibility>& visibilities) {
  std::set<std::size_t> first_drawings;
  for (const Visibility& visibility : visibilities) first_drawings.insert(visibility.first);
  Snapshot snapshot = run_.snapshot();
  for (const std::size_t index : first_drawings) {
    snapshot.take(drawings.time_s(index), run_.rest_scale());
    for (const PosedMesh::Piece& piece : snapshot.mesh().pieces()) {
      const Visibility& visibility = visibilities[piece.part_index];
      if (visibility.first == index) {
        weigh(snapshot, piece, static_cast<double>(visibility.count) / static_cast<double>(drawings.size()));
      }
    }
  }
}

void Bodies::weigh(Snapshot& snapshot, const PosedMesh::Piece& piece, double shown_share) {
  const std::span<const Float4> points = snapshot.mesh().points(piece);
  const auto point = [&](std::size_t v) { return Vec3{points[v][0], points[v][1], points[v][2]}; };
  std::vector<double> areas(points.size());
  for (const Triangle& t : piece.mesh->triangles) {
    const double area = glm::length(glm::cross(point(t[1]) - point(t[0]), point(t[2]) - point(t[0]))) / 2;
    for (const std::uint32_t vertex : t) areas[vertex] += std::isfinite(area) ? shown_share * area / 3 : 0;
  }
  std::vector<NodeId>& owners = owners_[piece.part_index];
  owners.assign(points.size(), piece.part->node);
  NodeId owner = no_id;
  std::optional<Affine> node_from_world;
  for (std::size_t v = 0; v < points.size(); ++v) {
    owners[v] = main_influence(*piece.part, *piece.mesh, v);
    if (owners[v] != owner) {
      owner = owners[v];
      node_from_world = inverse(snapshot.pose().drawn(owner));
    }
    if (!node_from_world || areas[v] == 0) continue;
    nodes_[owner].mass += areas[v];
    nodes_[owner].centre += areas[v] * (*node_from_world * (snapshot.mesh().origin() + point(v)));
  }
}

/// For each node, the topmost at or above it that moves or is deformed, if any.
std::vector<NodeId> Bodies::topmost_movers() const {
  const Rig& rig = run_.rig;
  std::vector<NodeId> mover_of(nodes_.size(), no_id);
  bool deforms_all = false;
  for (const Deformer& deformer : rig.deformers) {
    deforms_all |= deformer.node == no_id;
    if (deformer.node != no_id) mover_of[deformer.node] = deformer.node;
  }
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    if (nodes_[id].moves || deforms_all) mover_of[id] = id;
    if (parent != no_id && mover_of[parent] != no_id) mover_of[id] = mover_of[parent];
  }
  return mover_of;
}

/// The movers that hang from other geometry, or share a mesh with it.
std::vector<bool> Bodies::attached_movers(const std::vector<NodeId>& mover_of) const {
  std::vector<bool> attached(nodes_.size());
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const NodeId parent = run_.rig.nodes[id].parent;
    attached[id] = parent != no_id && (attached[parent] || mass(parent) > 0);
  }
  for (const std::vector<NodeId>& owners : owners_) {
    if (std::ranges::all_of(owners, [&](NodeId id) { return mover_of[id] == mover_of[owners[0]]; })) continue;
    for (const NodeId owner : owners) {
      if (mover_of[owner] != no_id) attached[mover_of[owner]] = true;
    }
  }
  return attached;
}

void Bodies::find_bodies() {
  const std::vector<NodeId> mover_of = topmost_movers();
  const std::vector<bool> attached = attached_movers(mover_of);
  double heaviest = 0;
  for (const NodeId top : mover_of) heaviest = std::max(heaviest, top == no_id ? 0 : mass_under(top));
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (mover_of[id] == no_id || mass_under(mover_of[id]) == 0) continue;
    if (mover_of[id] != id) {
      nodes_[id].body = nodes_[mover_of[id]].body;
      continue;
    }
    const bool is_free = !attached[id] && mass_under(id) >= heaviest / free_body_parts &&
                         (run_.rig.nodes[id].parent == no_id || nodes_[id].travel >= diameter(id));
    if (!is_free && mass_under(id) < total_mass_ / main_body_parts) continue;
    nodes_[id].body = static_cast<std::uint32_t>(tops_.size());
    tops_.push_back(id);
  }
}

}  // namespace riglint
