#include "measure/find_cause.hpp"

#include <cmath>

namespace riglint {

ScaleSource most_to_blame(std::vector<ScaleSource> candidates,
                          const std::function<double(const std::vector<ScaleSource>&)>& blame_of) {
  constexpr std::size_t tried_singly = 8;
  constexpr double blame_noise = 1e-3;
  while (candidates.size() > 1) {
    const std::size_t group_size = candidates.size() <= tried_singly ? 1 : (candidates.size() + 1) / 2;
    std::vector<ScaleSource> best;
    double best_blame = 0;
    for (std::size_t first = 0; first < candidates.size(); first += group_size) {
      const std::vector<ScaleSource> group(
          candidates.data() + first, candidates.data() + std::min(first + group_size, candidates.size()));
      const double blame = blame_of(group);
      if (best.empty() || blame > best_blame + blame_noise * std::abs(best_blame)) {
        best = group;
        best_blame = blame;
      }
    }
    candidates = std::move(best);
  }
  return candidates.front();
}

ScaleSource find_cause(const ClipRun& run, std::vector<ScaleSource> candidates,
                       const std::function<double(const FrozenScales&)>& fault_with) {
  return most_to_blame(std::move(candidates), [&](const std::vector<ScaleSource>& group) {
    return fault_with(run.rest_scale_but(group)) - fault_with(run.smears_and(group));
  });
}

}  // namespace riglint
