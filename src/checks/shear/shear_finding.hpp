// What a cause's finding says, and which remedies fit it.
#pragma once

#include "checks/finding.hpp"
#include "checks/shear/tally.hpp"
#include "measure/clip_run.hpp"
#include "measure/pops.hpp"

namespace riglint {

/// With no severity yet.
Finding shear_finding(const ClipRun& run, const SkewCause& cause, const Pops& pops);

/// The children that a node's scale moves, and that would stop moving without it.
std::vector<std::string> children_moved(const RigFacts& facts, NodeId parent);

/// A keyed node with no geometry of its own. It draws the same picture as a final pass, which is a cure.
bool is_squash_control(const ClipRun& run, const SkewCause& cause);

}  // namespace riglint
