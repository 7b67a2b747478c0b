// A sheared bone has no one nearest square form. The nearest turn swings it off the joint that it points at,
// and limbs break apart. So its long axis keeps its direction exactly, and only the other two are squared.
#pragma once

#include "measure/rig_facts.hpp"

namespace riglint {

/// The node's own axis that points at a child; else that along which its rigid meshes are longest; else y.
int bone_axis(const RigFacts& facts, NodeId node);

/// Unit axes at right angles, mirrored if `basis` is. A square basis keeps its directions.
Mat3 square_basis(const Mat3& basis, int kept_axis);

inline Vec3 diagonal_of(const Mat3& m) { return {m[0].x, m[1].y, m[2].z}; }

/// Whether no entry differs by more than single precision would explain.
bool is_same_basis(const Mat3& a, const Mat3& b);

/// Whether a node only shows a mesh that joints place, so that its own transform does nothing.
bool is_skinned_mesh(const RigFacts& facts, NodeId node);

}  // namespace riglint
