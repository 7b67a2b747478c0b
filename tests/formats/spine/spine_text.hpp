#pragma once

#include <doctest/doctest.h>

#include <string>

#include "formats/load.hpp"
#include "helpers/read_rig.hpp"
#include "simulate/player.hpp"

namespace riglint::testing {

/// Reads an export whose top-level members, other than `skeleton`, are `members`.
inline Rig spine_rig(const std::string& members, const std::string& version = "4.2.43",
                     const ReadOptions& options = {}) {
  return read_rig(R"({"skeleton": {"spine": ")" + version + "\"}, " + members + "}", "rig.json", options);
}

/// In the first clip, or at rest where there is none.
inline Pose pose_at(const Rig& rig, double time_s = 0, const FrozenScales& held = FrozenScales::nothing()) {
  return Player(rig, rig.clips.empty() ? nullptr : rig.clips.data()).pose(time_s, held);
}

inline bool is_near(const Vec3& v, double x, double y) { return glm::distance(Vec2(v), Vec2{x, y}) < 1e-4; }

}  // namespace riglint::testing
