// A pose as bare numbers, which can be compared with those of the program that made the rig.
#pragma once

#include <string>

#include "lint/inspect.hpp"

namespace riglint {

/// What `riglint sample` prints: each node's world matrix in the file's order, and the silhouette's areas.
std::string pose_json(const Rig& rig, const PoseSample& pose);

}  // namespace riglint
