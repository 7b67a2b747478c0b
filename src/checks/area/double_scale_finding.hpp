// Routes that carry one scale form a tree: a spine, say, and both arms. Its finding is told on the branch
// that ends with the most scale beyond what the top route gives alone.
#pragma once

#include <optional>
#include <vector>

#include "checks/area/routes.hpp"
#include "checks/check.hpp"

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

/// With no severity yet. Nothing where the scale does not compound in the world, or where tangents make it.
std::optional<Finding> double_scale_finding(const ClipRun& run, Routes& routes, const RouteChain& chain);

/// For a chain that has a finding.
Gauge chain_gauge(const ClipRun& run, Routes& routes, const RouteChain& chain);

}  // namespace riglint
