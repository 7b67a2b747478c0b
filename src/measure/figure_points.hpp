// A figure's vertices as one list, in the same order in every pose, for checks that follow each from frame to
// frame.
#pragma once

#include <vector>

#include "measure/snapshot.hpp"

namespace riglint {

/// The node's figure. With none, as in a file with no mesh, all the nodes stand for one that has no parts.
Figure figure_or_skeleton(const RigFacts& facts, NodeId node);

/// In the world. One that is hidden or not drawn is NaN. A figure with no parts has its nodes' origins.
void take_points(Snapshot& snapshot, const Figure& figure, std::vector<Vec3>& points);

/// The node that moves a vertex most.
NodeId main_influence(const Part& part, const WeldedMesh& mesh, std::size_t vertex);

/// That node, for each of a figure's points.
std::vector<NodeId> point_owners(const RigFacts& facts, const Figure& figure);

/// Puts a node's vertices elsewhere, in a pose that is only to be drawn.
inline void redraw_node(Pose& pose, NodeId node, const Affine& world_from_node) {
  (pose.passes.empty() ? pose.nodes[node].world : pose.after_passes[node]) = world_from_node;
}

}  // namespace riglint
