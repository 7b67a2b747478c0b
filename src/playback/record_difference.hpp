// The page of a comparison draws both versions, so their outlines are recorded, within a budget.
#pragma once

#include <cstddef>

#include "compare/difference.hpp"
#include "measure/rig_facts.hpp"
#include "playback/sprites.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// What all the recordings of one page may weigh: see `weight_of`.
constexpr std::size_t diff_page_budget = 6'000'000;

/// Plays both versions again, the largest change first, until the recordings weigh about `budget`. A clip
/// that is the same is only plotted. A rig is null where that version is missing.
DiffPlayback record_difference(const RigFacts* old_facts, const RigFacts* new_facts,
                               const RigDifference& difference, double tolerance, std::size_t budget,
                               ThreadPool& pool);

/// Gives those recordings their images. The files are null where that version is missing.
void illustrate(DiffPlayback& playback, const Files* old_files, const Files* new_files, Album& album);

}  // namespace riglint
