#pragma once

#include "rig/rig.hpp"

namespace riglint::native {

/// Turns the clip's Euler tracks into quaternion tracks on each node that has no Euler order, as in a glTF
/// rig. The angles are in xyz order, and one that has no keys keeps its rest value. `key_values` counts what
/// has been made so far, against capacity.
void convert_to_quaternions(const Rig& rig, Clip& clip, double& key_values);

}  // namespace riglint::native
