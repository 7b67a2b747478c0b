#include "simulate/constraints/constraints.hpp"

#include "simulate/constraints/solvers.hpp"
#include "support/thread_scratch.hpp"

namespace riglint {

void apply_constraints(const Rig& rig, const FrozenScales& frozen, Pose& pose) {
  if (rig.constraints.empty()) return;
  auto& states = thread_scratch<std::vector<ConstraintStage::NodeState>>();
  ConstraintStage stage(rig, frozen, pose, states);
  for (std::uint32_t index = 0; index < rig.constraints.size(); ++index) {
    stage.begin(index);
    std::visit([&](const auto& rule) { solve(rule, stage); }, rig.constraints[index].rule);
    stage.end();
  }
}

}  // namespace riglint
