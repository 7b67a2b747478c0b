// The page of `probe` has a slider and no simulator, so each node is drawn at every stop beforehand.
#pragma once

#include <span>
#include <vector>

#include "measure/rig_facts.hpp"
#include "playback/probe_run.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

std::vector<double> amounts_to_draw(double amount);

/// `room` is how many more nodes the page can hold. A figure that does not fit has no pictures.
std::vector<std::vector<ProbePictures>> record_probe(const RigFacts& facts,
                                                     std::span<const ProbedFigure> figures,
                                                     std::span<const double> amounts, std::size_t& room,
                                                     ThreadPool& pool);

/// About 50 kB each.
constexpr std::size_t probe_page_nodes = 120;

}  // namespace riglint
