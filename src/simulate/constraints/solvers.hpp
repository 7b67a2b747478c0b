// Each kind of constraint has a solver in a file of its own. All change the pose only through the stage.
#pragma once

#include "simulate/constraints/stage.hpp"

namespace riglint {

/// Each runs the stage's current constraint, whose rule is the one given.
void solve(const IkConstraint& ik, ConstraintStage& stage);
void solve(const TransformConstraint& rule, ConstraintStage& stage);
void solve(const PathConstraint& path, ConstraintStage& stage);

}  // namespace riglint
