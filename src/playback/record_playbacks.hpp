// Linting keeps no vertices, so the HTML report's pictures come from a second playing. A page has a budget,
// which cannot hold every clip of a large project.
#pragma once

#include <span>

#include "lint/result.hpp"
#include "playback/sprites.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Plays the run's clips again, and keeps what the HTML report draws. Call it once the findings are final,
/// after any baseline, because the worst of them are served first.
void record_playbacks(RunResult& run, std::span<const Target> targets, const LintOptions& options,
                      ThreadPool& pool);

/// The same for some findings of one file, on a page that has more to draw. For `budget`, see `weight_of`.
std::shared_ptr<const Playback> record_findings(std::vector<Finding> findings, const Target& target,
                                                const LintOptions& options, std::size_t budget, Album& album,
                                                ThreadPool& pool);

}  // namespace riglint
