// All that is known of release 0.1's baselines is here. Their entries lack two facts that only a lint can
// supply: which file a borrowed clip is in, and whether the value is still measured in the same way.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "project/known/apply_baseline.hpp"

namespace riglint {

struct MigratedBaseline {
  std::vector<BaselineEntry> entries;
  std::vector<std::pair<std::size_t, std::string>> notices;  // each with its file's index in `run.files`
};

/// Loaded entries in today's form. One that no finding of the run fits is left as it is.
MigratedBaseline migrate_baseline(std::vector<BaselineEntry> entries, const RunResult& run,
                                  const BaselineScope& scope);

}  // namespace riglint
