// One scale can reach a part by two routes: say a squash to 0.7, keyed on the root and copied to the body.
// Area cannot show that, since (1/s, s) applied twice still keeps it. But two routes that carry the same
// scale rise and fall together, so each pair's logs are multiplied frame by frame, and summed over the clip.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "checks/area/routes.hpp"
#include "checks/check.hpp"
#include "measure/frame.hpp"

namespace riglint {

/// The route that scales first, and the one that does it again.
using RoutePair = std::pair<std::uint32_t, std::uint32_t>;

/// Doubled pairs that share routes.
struct RouteChain {
  std::vector<RoutePair> pairs;  // sorted
  std::vector<FrameRange> frames;
  std::size_t worst_index = 0;
  bool is_copied = false;  // some pair carries the same amount, and not only the same shape
};

class DoubleScale {
 public:
  DoubleScale(const ClipRun& run, const Limits& limits);

  void observe(const Frame& frame);
  std::vector<Finding> findings();

 private:
  /// How alike two routes have been, over the frames so far.
  struct Likeness {
    double product = 0;
    double first_square = 0;
    double second_square = 0;
    double first_peak = 0;
    double second_peak = 0;
    double strongest_product = 0;
    std::size_t strongest_index = 0;
    std::vector<FrameRange> frames;  // on which both are off rest

    /// The weaker route's peak over the stronger's.
    [[nodiscard]] double match() const {
      return std::min(first_peak, second_peak) / std::max(first_peak, second_peak);
    }
  };

  void compare(const RoutePair& pair, const Frame& frame, bool is_undone_between);
  [[nodiscard]] bool is_doubled(const Likeness& likeness) const;
  [[nodiscard]] std::vector<RouteChain> chains() const;

  const ClipRun& run_;
  const Limits& limits_;
  double least_log_;
  Routes routes_;
  std::map<RoutePair, Likeness> pairs_;
};

/// The scale beyond what the first route gives alone, along the axis that the finding speaks of.
Gauge double_scale_gauge(const ClipRun& run, const Limits& limits, const Finding& finding);

}  // namespace riglint
