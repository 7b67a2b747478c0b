#pragma once

#include "simulate/constraints/stage.hpp"

namespace riglint {

/// Each runs the stage's current constraint, whose rule is the one given.
void solve(const IkConstraint& ik, ConstraintStage& stage);
void solve(const TransformConstraint& rule, ConstraintStage& stage);
void solve(const PathConstraint& path, ConstraintStage& stage);

}  // namespace riglint
