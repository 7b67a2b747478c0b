// `probe` gives a rig a deformer on each node that carries a figure, and plays every clip with one of them
// switched on at a time.
#pragma once

#include <functional>
#include <vector>

#include "lint/probed.hpp"
#include "lint/settings.hpp"
#include "measure/rig_facts.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Is shown the rig with those deformers, and what was found.
using OnProbed = std::function<void(const RigFacts& facts, const std::vector<ProbedFigure>& figures)>;

/// The figures that are animated or have a body, or else all; the largest first. Fails with no mesh.
std::vector<ProbedFigure> probe_rig(const Rig& rig, const RigSettings& settings, double amount,
                                    ThreadPool& pool, const OnProbed& on_probed = {});

}  // namespace riglint
