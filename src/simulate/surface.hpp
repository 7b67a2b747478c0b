// Files split a vertex wherever its normal or UV changes, which has no bearing on shape. Welding those once
// makes every later frame cheaper.
#pragma once

#include <cstdint>
#include <vector>

#include "math/simd.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// A mesh made ready for skinning and silhouettes. Vertices that deform alike are one, so that the edges
/// along a UV seam cancel like any others; unused vertices, and triangles with no area or a non-finite
/// corner, are gone.
struct WeldedMesh {
  /// An edge as it runs in triangle `left`. In `right` it runs the other way.
  struct Edge {
    std::uint32_t from, to;
  };
  struct EdgeSides {
    std::uint32_t left, right;
  };

  std::vector<Float4> positions;  // as in `Mesh`
  bool position_per_influence = false;
  std::size_t vertex_count = 0;
  /// As in `Mesh`, but joints count from 1: 0 is the part's own node, and every vertex has an influence.
  std::vector<std::uint32_t> influence_starts;
  std::vector<Influence> influences;
  std::vector<std::uint32_t> used_joints;  // those from 1 up that have an influence
  std::vector<float> dual_quaternion_shares;
  std::vector<Morph> morphs;
  std::vector<Triangle> triangles;
  /// Those that two triangles share come first. The rest lie on a border, and have only a left side.
  std::vector<Edge> edges;
  std::vector<EdgeSides> edge_sides;
  std::size_t shared_edge_count = 0;
};

WeldedMesh weld(const Mesh& mesh);

/// Calls `visit(node, weight)` for each node that moves a vertex of the part.
template <typename Visit>
void for_each_influence(const Part& part, const WeldedMesh& mesh, std::size_t vertex, Visit visit) {
  if (part.joints.empty() || mesh.influences.empty()) return visit(part.node, 1.0);
  for (std::uint32_t i = mesh.influence_starts[vertex]; i < mesh.influence_starts[vertex + 1]; ++i) {
    const Influence& influence = mesh.influences[i];
    visit(influence.joint == 0 ? part.node : part.joints[influence.joint - 1].node, influence.weight);
  }
}

/// Some of a rig's parts, by rising index.
using PartList = std::vector<std::uint32_t>;

/// Those whose mesh draws anything.
PartList find_drawn_parts(const Rig& rig);

/// All of a rig's geometry. Made once, and then only read.
struct Surface {
  explicit Surface(const Rig& of);
  /// With meshes that are welded already.
  Surface(const Rig& of, std::vector<WeldedMesh> welded);

  const Rig& rig;
  std::vector<WeldedMesh> meshes;  // as `Rig::meshes`
  PartList drawn_parts;
};

}  // namespace riglint
