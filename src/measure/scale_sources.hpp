// Scale comes from a node's keys, a deformer, a constraint or a shape key. These ask the same of each.
#pragma once

#include "measure/rig_facts.hpp"

namespace riglint {

/// The node that a source scales, or the first of several; none for a pass over the whole rig.
NodeId scaled_node(const RigFacts& facts, ScaleSource source);

/// The point in the world about which a source scales. A shape has none, and gives its node's.
Vec3 pivot_of(const RigFacts& facts, const Pose& pose, ScaleSource source);

/// Whether what the source scales is off rest in this pose. A world pass is whenever the pose has it.
bool is_off_rest(const Rig& rig, const Pose& pose, ScaleSource source);

/// What is left of a node under its own scale: its largest axis over the rest value, or 0 where it is
/// switched off. A pancake is all there, so a node pops only if every axis does.
double share_left(const RigFacts& facts, const Pose& pose, NodeId node);

/// Null for any source but a shape that resizes a figure.
const ResizingShape* shape_of(const RigFacts& facts, ScaleSource source);

}  // namespace riglint
