#include "measure/figure_points.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "measure/floor.hpp"

namespace riglint {

Figure figure_or_skeleton(const RigFacts& facts, NodeId node) {
  if (const Figure* own = facts.figures().of(node)) return *own;
  Figure skeleton{.nodes = std::vector<NodeId>(facts.rig().nodes.size()),
                  .height = facts.height(),
                  .ground_level = ground_under(facts.rig())};
  std::iota(skeleton.nodes.begin(), skeleton.nodes.end(), 0);
  return skeleton;
}

void take_points(Snapshot& snapshot, const Figure& figure, std::vector<Vec3>& points) {
  points.clear();
  if (figure.parts.empty()) {
    for (const NodeId node : figure.nodes) points.push_back(snapshot.pose().drawn(node).translation);
    return;
  }
  const RigFacts& facts = snapshot.facts();
  const Vec3 unseen{std::numeric_limits<double>::quiet_NaN()};
  const PosedMesh& posed = snapshot.mesh(figure.parts);
  auto piece = posed.pieces().begin();
  for (const std::uint32_t part : figure.parts) {
    const bool is_drawn = piece != posed.pieces().end() && piece->part_index == part;
    for (std::size_t v = 0; v < facts.surface().meshes[facts.rig().parts[part].mesh].vertex_count; ++v) {
      points.push_back(is_drawn && !snapshot.is_hidden(*piece, v) ? posed.point(*piece, v) : unseen);
    }
    if (is_drawn) ++piece;
  }
}

NodeId main_influence(const Part& part, const WeldedMesh& mesh, std::size_t vertex) {
  NodeId main = part.node;
  double heaviest = 0;
  for_each_influence(part, mesh, vertex, [&](NodeId node, double weight) {
    if (weight > heaviest) main = node;
    heaviest = std::max(heaviest, weight);
  });
  return main;
}

std::vector<NodeId> point_owners(const RigFacts& facts, const Figure& figure) {
  if (figure.parts.empty()) return figure.nodes;
  std::vector<NodeId> owners;
  for (const std::uint32_t index : figure.parts) {
    const Part& part = facts.rig().parts[index];
    const WeldedMesh& mesh = facts.surface().meshes[part.mesh];
    for (std::size_t v = 0; v < mesh.vertex_count; ++v) owners.push_back(main_influence(part, mesh, v));
  }
  return owners;
}

}  // namespace riglint
