// A rig is validated once, after its reader. The simulator and the checks then index it with no further test.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "rig/rig.hpp"

namespace riglint {

/// The order in which a reader should add its nodes: parents first, and otherwise as in the file.
/// `parents[i]` is an index into `parents`, or `no_id`. Fails on a cycle, which it describes with `name_of`.
std::vector<std::uint32_t> parents_first(std::span<const std::uint32_t> parents,
                                         const std::function<std::string(std::uint32_t)>& name_of);

/// The one step after every reader. Names what is unnamed, turns marker nodes into contacts, and checks all
/// that the simulator relies on: indices in range, finite transforms and keys, sizes within capacity.
void finish_rig(Rig& rig);

/// The same for one clip, which is or will be number `index` of a finished rig.
void finish_clip(const Rig& rig, Clip& clip, std::size_t index);

}  // namespace riglint
