#include "checks/area/double_scale.hpp"

#include <algorithm>
#include <cmath>

#include "support/disjoint_sets.hpp"

namespace riglint {
namespace {

/// Two routes carry the same scale where the cosine between their logs, over the clip, is above this. A
/// follow-through that lags by a frame or two stays above it, and unrelated keys fall well below.
constexpr double least_cosine = 0.9;
/// Copied keys and constraints give the same amount, within 10%. A change of proportions does not.
constexpr double same_amount = 0.9;
/// Each node is compared with so many routes above it: enough to link any chain, at a linear cost.
constexpr int nearest_ancestors = 4;
/// Of frames that are equal within this factor, the first is kept.
constexpr double clearly_stronger = 1 + 1e-5;

}  // namespace

DoubleScale::DoubleScale(const ClipRun& run, const Limits& limits)
    : run_(run), limits_(limits), least_log_(std::log1p(limits.at("double_scale"))), routes_(run) {}

void DoubleScale::observe(const Frame& frame) {
  if (routes_.size() < 2 || !frame.is_scaled()) return;
  routes_.measure(frame.time_s(), frame.pose());
  for (std::uint32_t route = 0; route < routes_.size(); ++route) {
    if (!routes_[route].is_node()) {
      for (std::uint32_t earlier = 0; earlier < route; ++earlier) {
        if (routes_.overlap(frame.pose(), earlier, route)) compare({earlier, route}, frame, false);
      }
      continue;
    }
    Mat3 between{0.0};
    std::uint32_t above = routes_.above(route);
    for (int i = 0; i < nearest_ancestors && above != no_id; ++i, above = routes_.above(above)) {
      // A neck that takes back over half of the body's scale lets the head be scaled again.
      const Mat3& upper = routes_.stretch(above).log;
      compare({above, route}, frame, inner(between, upper) < -inner(upper, upper) / 2);
      between += upper;
    }
  }
}

void DoubleScale::compare(const RoutePair& pair, const Frame& frame, bool is_undone_between) {
  const RouteStretch& first = routes_.stretch(pair.first);
  const RouteStretch& second = routes_.stretch(pair.second);
  if (first.popping || second.popping) return;
  Likeness& likeness = pairs_[pair];
  const double product = is_undone_between ? 0 : inner(first.log, second.log);
  likeness.product += product;
  likeness.first_square += inner(first.log, first.log);
  likeness.second_square += inner(second.log, second.log);
  likeness.first_peak = std::max(likeness.first_peak, first.peak);
  likeness.second_peak = std::max(likeness.second_peak, second.peak);
  if (product > likeness.strongest_product * clearly_stronger) {
    likeness.strongest_product = product;
    likeness.strongest_index = frame.index();
  }
  if (product > 0 && std::min(first.peak, second.peak) > least_log_) {
    add_frame(likeness.frames, frame.number());
  }
}

bool DoubleScale::is_doubled(const Likeness& likeness) const {
  return !likeness.frames.empty() && likeness.match() >= limits_.at("double_scale_match") &&
         likeness.product > least_cosine * std::sqrt(likeness.first_square * likeness.second_square);
}

std::vector<RouteChain> DoubleScale::chains() const {
  DisjointSets linked(routes_.size());
  for (const auto& [pair, likeness] : pairs_) {
    if (is_doubled(likeness)) linked.join(pair.first, pair.second);
  }
  std::vector<RouteChain> found(routes_.size());
  std::vector<double> strongest(routes_.size());
  for (const auto& [pair, likeness] : pairs_) {
    if (!is_doubled(likeness)) continue;
    const std::uint32_t leader = linked.find(pair.first);
    RouteChain& chain = found[leader];
    chain.pairs.push_back(pair);
    chain.frames.insert(chain.frames.end(), likeness.frames.begin(), likeness.frames.end());
    chain.is_copied |= likeness.match() >= same_amount;
    if (likeness.strongest_product > strongest[leader] * clearly_stronger) {
      strongest[leader] = likeness.strongest_product;
      chain.worst_index = likeness.strongest_index;
    }
  }
  std::erase_if(found, [](const RouteChain& chain) { return chain.pairs.empty(); });
  return found;
}

std::vector<Finding> DoubleScale::findings() {
  std::vector<Finding> found;
  for (const RouteChain& chain : chains()) {
    std::optional<Finding> finding = double_scale_finding(run_, routes_, chain);
    if (!finding) continue;
    finding->severity =
        chain.is_copied && limits_.at("double_scale_error") != 0 ? Severity::error : Severity::warning;
    finding->limit = std::exp(least_log_);
    found.push_back(std::move(*finding));
  }
  return found;
}

Gauge DoubleScale::gauge(const Finding& finding) {
  for (const RouteChain& chain : chains()) {
    if (run_.timeline.frame(chain.worst_index) != finding.worst_frame) continue;
    const std::optional<Finding> found = double_scale_finding(run_, routes_, chain);
    if (found && found->cause_id == finding.cause_id) return chain_gauge(run_, routes_, chain);
  }
  return {};
}

Gauge double_scale_gauge(const ClipRun& run, const Limits& limits, const Finding& finding) {
  DoubleScale again(run, limits);
  Frame frame(run);
  for (std::size_t index = 0; index < run.timeline.size(); ++index) {
    frame.seek(index);
    again.observe(frame);
  }
  return again.gauge(finding);
}

}  // namespace riglint
