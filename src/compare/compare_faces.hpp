// Two meshes with the same vertices may still cover different surfaces. Triangles that only one side has are
// gathered into patches. Where a quad was only cut the other way, the patch has no rim, since each of its
// edges lies in two of them. A hole has a rim, and an area that is missing.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "compare/meeting_poses.hpp"
#include "measure/displacement.hpp"

namespace riglint {

/// The side and index of each part with faces that came, went, or in 3D were turned over. A patch counts if
/// it is wider than `tolerance`, as a share of the height. Faces on a vertex with no partner are left out.
std::set<std::pair<std::size_t, std::uint32_t>> parts_with_other_faces(
    const Versions& versions, const Both<std::vector<PartMatch>>& matches, const MeetingPose& rest,
    double tolerance);

}  // namespace riglint
