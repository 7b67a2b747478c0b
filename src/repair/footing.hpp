// What a comparison of vertices does not say: whether joints stayed where the animator put them, and whether
// what stood on the floor still does.
#pragma once

#include <optional>
#include <span>

#include "measure/rig_facts.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// The largest on any frame.
struct PointShift {
  double share_of_height = 0;
  int frame = 0;
  std::string name;
};

struct FootingShifts {
  PointShift joint;
  PointShift contact;  // a move towards where it should be is none
};

/// For a clip that both rigs have at this index. `new_node_of` is for each old node.
FootingShifts footing_shifts(const RigFacts& before, const RigFacts& after,
                             std::span<const NodeId> new_node_of, std::size_t clip, std::optional<double> fps,
                             ThreadPool& pool);

}  // namespace riglint
