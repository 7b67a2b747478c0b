// Where vertices have no partners, the joints that move them stand in, and a bone with no vertices stands for
// the prop that a game may hang on it. An origin alone would miss the turn of a hand, so each also carries a
// point along each of its axes.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compare/match_vertices.hpp"

namespace riglint {

struct JointProbe {
  Both<NodeId> node;
  Both<std::array<Vec3, 4>> points;  // in each node's own space
  double height = 1;                 // of its figure
  bool is_bare = false;              // it stands for nothing that is drawn
};

/// For the joints of unmatched vertices, for sockets and bare bones, and where neither rig has a mesh, for
/// every matched node.
std::vector<JointProbe> joint_probes(const Versions& versions, const NodeMatch& nodes,
                                     const VertexMatch& vertices, std::span<const MeetingPose> poses);

}  // namespace riglint
