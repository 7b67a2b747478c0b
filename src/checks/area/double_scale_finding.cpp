#include "checks/area/double_scale_finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/displacement.hpp"
#include "measure/frame.hpp"
#include "measure/overshoots.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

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
    finding.message = fmt::format(
        "{} is applied by {}: {} reaches {} of its size{}, where {} alone gives {}, a further ×{}",
        chain_.is_copied ? "the same scale" : "much the same scale", listed(titles, 8), finding.node,
        rounded(once * finding.value), at_frame(run_, finding.worst_frame), name_of(worst.top), rounded(once),
        rounded(finding.value));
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

  /// Its axis turns with the node.
  [[nodiscard]] Gauge gauge() const {
    const Branch worst = worst_branch();
    const std::map<std::uint32_t, std::uint32_t> before = nearest_before();
    std::vector<std::uint32_t> repeats;
    for (std::uint32_t route = worst.end; route != worst.top; route = before.at(route)) {
      repeats.push_back(route);
    }
    const NodeId node = node_of(worst);
    const auto turn_in = [node](const Pose& pose) {
      return node == no_id ? Mat3{1.0} : pose.nodes[node].turn;
    };
    const PrincipalStretch extra = principal_axes(worst.extra);
    const Vec3 own_axis = extra.axes[leading_axis(extra)] * turn_in(frame_.pose());
    return {"Further scale", [repeats, turn_in, own_axis, routes = routes_](Frame& frame) mutable {
              routes.measure(frame.time_s(), frame.pose());
              const Vec3 axis = turn_in(frame.pose()) * own_axis;
              double log = 0;
              for (const std::uint32_t route : repeats) {
                log += glm::dot(axis, routes.stretch(route).log * axis);
              }
              return factor_of(log);
            }};
  }

 private:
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

}  // namespace

std::optional<Finding> double_scale_finding(const ClipRun& run, Routes& routes, const RouteChain& chain) {
  return ChainReader(run, routes, chain).finding();
}

Gauge chain_gauge(const ClipRun& run, Routes& routes, const RouteChain& chain) {
  return ChainReader(run, routes, chain).gauge();
}

}  // namespace riglint
