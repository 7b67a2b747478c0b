#include "checks/area/double_scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "checks/area/routes.hpp"
#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/displacement.hpp"
#include "measure/frame.hpp"
#include "measure/overshoots.hpp"
#include "support/disjoint_sets.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

// Routes that carry one scale form a tree: a spine, say, and both arms. Its finding is told on the branch
// that ends with the most scale beyond what the top route gives alone.

/// The way from a chain's top down to one of its routes.
struct Branch {
  std::uint32_t top;
  std::uint32_t second;
  std::uint32_t end;
  Mat3 extra{0.0};  // the sum of the logs below the top
};

double length_of(const Mat3& log) { return std::sqrt(inner(log, log)); }

int leading_axis(const PrincipalStretch& log) {
  // Where a squash and its widening are equally far off, the squash is what the animator set.
  constexpr double squash_preference = 1.01;
  return std::ranges::max(std::array{0, 1, 2}, {}, [&](int i) {
    return std::abs(log.factors[i]) * (log.factors[i] < 0 ? squash_preference : 1);
  });
}

double factor_of(double log) {
  constexpr double largest_log = 600;
  return std::exp(std::clamp(log, -largest_log, largest_log));
}

/// A pass over the whole rig has no node, and keeps the world's axes.
Mat3 turn_of(NodeId node, const Pose& pose) {
  return node < pose.nodes.size() ? pose.nodes[node].turn : Mat3{1.0};
}

class ChainReader {
 public:
  ChainReader(const ClipRun& run, Routes& routes, const RouteChain& chain)
      : run_(run), routes_(routes), chain_(chain), frame_(run) {
    frame_.seek(chain.worst_index);
    routes.measure(frame_.time_s(), frame_.pose());
  }

  std::optional<Finding> finding() {
    const Branch worst = worst_branch();
    const auto overshoots = [&](std::uint32_t route) {
      return is_overshooting(run_, routes_[route].source, frame_.time_s());
    };
    if (overshoots(worst.top) || overshoots(worst.second) || !compounds_in_the_world(worst)) {
      return std::nullopt;
    }

    const PrincipalStretch extra = principal_axes(worst.extra);
    const int axis = leading_axis(extra);
    const double once =
        std::exp(glm::dot(extra.axes[axis], routes_.stretch(worst.top).log * extra.axes[axis]));

    const NodeId shown_on = node_of(worst);
    Finding finding = new_finding(run_, "double-scale", cause_of(worst.second), shown_on);
    finding.frames = chain_.frames;
    merge_frames(finding.frames);
    finding.worst_frame = frame_.number();
    finding.value = factor_of(extra.factors[axis]);
    finding.unit = "ratio";
    finding.subject = {.repeats = sources_below_top(worst),
                       .axis = extra.axes[axis] * turn_of(shown_on, frame_.pose())};

    std::vector<std::string> titles;
    std::vector<std::string> repeat_names;
    std::vector<ScaleSource> repeats;
    bool reaches_a_socket = false;
    for (const std::uint32_t route : members()) {
      const NodeId top = routes_[route].top;
      titles.push_back(title_of(route));
      if (routes_[route].is_node() && top != shown_on) finding.affected.push_back(run_.rig.nodes[top].name);
      if (route == worst.top) continue;
      repeat_names.push_back(name_of(route));
      repeats.push_back(cause_of(route));
      reaches_a_socket |= top != no_id && run_.facts.moves_socket(top);
    }
    finding.headline =
        fmt::format("{} is applied by {}", chain_.is_copied ? "the same scale" : "much the same scale",
                    listed(titles, 8));
    finding.add(Detail::Kind::evidence,
                fmt::format("{} reaches {} of its size{}, where {} alone gives {}, a further ×{}",
                            finding.node, rounded(once * finding.value), at_frame(run_, finding.worst_frame),
                            name_of(worst.top), rounded(once), rounded(finding.value)));
    Snapshot single = run_.snapshot();
    single.take(frame_.time_s(), run_.smears_and(repeats));
    if (const auto moved = displacement(frame_.unsmeared(), single)) {
      finding.displacement = moved->share_of_height;
    }
    if (!reaches_a_socket) mitigate(finding, by_sight(finding.displacement));

    Remedy remedy = remedy_for_all(Remedy::Kind::remove_scale, repeat_names);
    if (!routes_[worst.second].is_node()) {
      remedy = {finding.cause_id.type == ScaleSource::Type::morph ? Remedy::Kind::remove_shape
                                                                  : Remedy::Kind::remove_deformer,
                finding.cause};
    }
    remedy.keeps = name_of(worst.top);
    std::vector<Remedy> remedies{std::move(remedy)};
    if (!chain_.is_copied) remedies.push_back({Remedy::Kind::waive, finding.cause});
    set_remedies(finding, run_.rig, std::move(remedies));
    return finding;
  }

 private:
  [[nodiscard]] std::vector<ScaleSource> sources_below_top(const Branch& branch) const {
    const std::map<std::uint32_t, std::uint32_t> before = nearest_before();
    std::vector<ScaleSource> sources;
    for (std::uint32_t route = branch.end; route != branch.top; route = before.at(route)) {
      sources.push_back(routes_[route].source);
    }
    return sources;
  }

  [[nodiscard]] NodeId node_of(const Branch& branch) const {
    return routes_[routes_[branch.end].is_world_pass ? branch.top : branch.end].top;
  }
  [[nodiscard]] ScaleSource cause_of(std::uint32_t route) const {
    return routes_.cause(frame_.pose(), route);
  }
  [[nodiscard]] const std::string& name_of(std::uint32_t route) const {
    return source_name(run_.rig, cause_of(route));
  }
  [[nodiscard]] std::string title_of(std::uint32_t index) const {
    const Route& route = routes_[index];
    if (route.is_node()) return name_of(index);
    const bool is_shape = route.source.type == ScaleSource::Type::morph;
    return (is_shape              ? "the shape key "
            : route.is_world_pass ? "the final pass "
                                  : "the deformer ") +
           name_of(index);
  }

  /// Nodes from the top down, then the other routes.
  [[nodiscard]] std::vector<std::uint32_t> members() const {
    std::set<std::uint32_t> all;
    for (const RoutePair& pair : chain_.pairs) all.insert({pair.first, pair.second});
    std::vector<std::uint32_t> ordered(all.begin(), all.end());
    std::ranges::stable_sort(ordered, {}, [&](std::uint32_t route) {
      const bool is_node = routes_[route].is_node();
      return std::tuple<bool, std::uint32_t, std::string_view>(
          !is_node, is_node ? run_.facts.depth(routes_[route].top) : route, name_of(route));
    });
    return ordered;
  }

  /// By route. Pairs are sorted, so the nearest is written last.
  [[nodiscard]] std::map<std::uint32_t, std::uint32_t> nearest_before() const {
    std::map<std::uint32_t, std::uint32_t> before;
    for (const RoutePair& pair : chain_.pairs) before[pair.second] = pair.first;
    return before;
  }

  /// Of equals, the one whose end comes first by name.
  [[nodiscard]] Branch worst_branch() const {
    constexpr double noise = 1e-6;
    std::map<std::uint32_t, Branch> branches;
    const Branch* worst = nullptr;
    for (const auto& [route, before] : nearest_before()) {
      const auto above = branches.find(before);
      Branch& branch = branches[route] =
          above != branches.end() ? above->second : Branch{before, route, route};
      branch.end = route;
      branch.extra += routes_.stretch(route).log;
      const double gain =
          worst == nullptr ? 1 : inner(branch.extra, branch.extra) - inner(worst->extra, worst->extra);
      if (worst == nullptr || gain > noise || (gain > -noise && name_of(route) < name_of(worst->end))) {
        worst = &branch;
      }
    }
    return worst != nullptr ? *worst : Branch{};
  }

  /// A constraint that stretches several bones sets each one's size in the world, and their own values only
  /// look as if they multiplied. At least half of the extra scale must be there in the world's matrices.
  bool compounds_in_the_world(const Branch& branch) {
    if (!routes_[branch.top].is_node() || !routes_[branch.end].is_node()) return true;
    const auto end_from_above = [&](const Pose& pose) {
      const NodeId above = pose.nodes[routes_[branch.top].top].scale_parent;
      const Affine& end = pose.nodes[routes_[branch.end].top].world;
      return above == no_id ? end : inverse(pose.nodes[above].world).value_or(Affine{}) * end;
    };
    const std::optional<Affine> from_rest = inverse(end_from_above(frame_.at_rest_scale().pose()));
    if (!from_rest) return true;
    const Vec3 factors = principal_stretch((end_from_above(frame_.pose()) * *from_rest).linear).factors;
    const double in_world = glm::length(Vec3{std::log(factors.x), std::log(factors.y), std::log(factors.z)});
    return !(in_world < length_of(routes_.stretch(branch.top).log + branch.extra / 2.0));
  }

  const ClipRun& run_;
  Routes& routes_;
  const RouteChain& chain_;
  Frame frame_;
};

/// With no severity yet. Nothing where the scale does not compound in the world, or where tangents make it.
std::optional<Finding> double_scale_finding(const ClipRun& run, Routes& routes, const RouteChain& chain) {
  return ChainReader(run, routes, chain).finding();
}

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

Gauge double_scale_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  return {"Further scale", [&finding, routes = Routes(run)](Frame& frame) mutable {
            routes.measure(frame.time_s(), frame.pose());
            const Vec3 axis = turn_of(finding.node_id, frame.pose()) * finding.subject.axis;
            double log = 0;
            for (std::uint32_t route = 0; route < routes.size(); ++route) {
              if (std::ranges::count(finding.subject.repeats, routes[route].source) == 0) continue;
              log += glm::dot(axis, routes.stretch(route).log * axis);
            }
            return factor_of(log);
          }};
}

}  // namespace riglint
