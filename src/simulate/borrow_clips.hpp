// Games keep clips in files apart from their rig. The donor is the file that has the clips. Its keys are
// copied where they mean the same in the rig, and baked anew where axes, units or parents differ.
#pragma once

#include <string_view>
#include <vector>

#include "rig/rig.hpp"

namespace riglint {

/// The donor's clips, bound to `rig` by node name. What finds no match is told in `rig.notices`, under
/// `donor_name`; where nothing matches, this fails.
std::vector<Clip> borrow_clips(Rig& rig, Rig donor, std::string_view donor_name);

/// Whether the nodes that the two share have the same parents, and about the same lengths and directions.
bool has_skeleton_of(const Rig& rig, const Rig& donor);

}  // namespace riglint
