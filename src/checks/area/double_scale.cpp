#include "checks/area/double_scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "simulate/deformers.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr double least_cosine = 0.9;
constexpr double same_amount = 0.9;
constexpr double popping_scale = 0.1;
/// Enough to link any chain, and keeps the cost linear.
constexpr int nearest_ancestors = 4;

double inner(const Mat3& a, const Mat3& b) {
  return glm::dot(a[0], b[0]) + glm::dot(a[1], b[1]) + glm::dot(a[2], b[2]);
}

}  // namespace

DoubleScale::DoubleScale(const ClipRun& run, double min_scale, double min_match, bool can_be_error)
    : run_(run),
      min_log_scale_(std::log1p(min_scale)),
      min_match_(min_match),
      can_be_error_(can_be_error),
      first_deformer_(static_cast<Route>(run.rig.nodes.size())) {
  for (NodeId id = 0; id < first_deformer_; ++id) {
    if (run.may_scale(id) && run.facts.moves_geometry(id)) routes_.push_back(id);
  }
  std::vector<ScaleSource> in_nodes;
  for (const ScaleSource source : run.scale_sources()) {
    if (source.type != ScaleSource::Type::deformer) continue;
    routes_.push_back(first_deformer_ + source.index);
    if (!is_world_pass(routes_.back())) in_nodes.push_back(source);
  }
  node_deformers_ = Held::only(std::move(in_nodes));
}

NodeId DoubleScale::top_of(Route route) const {
  return route < first_deformer_ ? route : run_.rig.deformers[route - first_deformer_].node;
}

bool DoubleScale::is_world_pass(Route route) const {
  return route >= first_deformer_ &&
         run_.rig.deformers[route - first_deformer_].stage == Deformer::Stage::world;
}

bool DoubleScale::reaches(const Pose& pose, Route route, NodeId node) const {
  if (is_world_pass(route)) return is_within(run_.rig, node, top_of(route));
  while (node != no_id && node > top_of(route)) node = pose.nodes[node].scale_parent;
  return node == top_of(route);
}

DoubleScale::RouteScale DoubleScale::scale_of(const Pose& pose, const Pose& keyed, Route route) const {
  PrincipalStretch stretch;
  if (route < first_deformer_) {
    stretch = {pose.nodes[route].turn,
               share_of_rest(keyed.values.nodes[route].scale, run_.rig.nodes[route].rest_scale())};
    if (run_.rig.dimensions == 2) stretch.factors.z = 1;
  } else if (!is_world_pass(route)) {
    const DeformerPose& state = pose.deformers[route - first_deformer_];
    stretch = principal_stretch(stretch_along(state.axis, state.amount, state.across, run_.rig.dimensions));
  } else if (const auto pass = std::ranges::find(pose.passes, route - first_deformer_, &WorldPass::deformer);
             pass != pose.passes.end()) {
    stretch = principal_stretch(pass->after_from_before.linear);
  }
  const auto& [axes, ratios] = stretch;
  if (!is_finite(ratios) || smallest_size(ratios, 3) < popping_scale) return {.popping = true};
  const Vec3 logs{std::log(ratios.x), std::log(ratios.y), std::log(ratios.z)};
  return {scale_columns(axes, logs) * glm::transpose(axes), largest_size(logs, 3)};
}

ScaleSource DoubleScale::source_of(const Pose& pose, Route route) const {
  if (route >= first_deformer_) return {ScaleSource::Type::deformer, route - first_deformer_};
  const ScaleSource source = pose.nodes[route].scaled_by;
  return source.type == ScaleSource::Type::constraint ? source : ScaleSource{ScaleSource::Type::node, route};
}

void DoubleScale::measure_routes(const Frame& frame) {
  const Pose& pose = frame.pose();
  run_.facts.find_hidden(pose, hidden_);
  shows_.assign(first_deformer_, run_.facts.has_geometry() ? 0 : 1);
  for (NodeId id = first_deformer_; id-- > 0;) {
    shows_[id] = hidden_[id] == 0 && (shows_[id] != 0 || run_.facts.holds_geometry(id)) ? 1 : 0;
    if (pose.nodes[id].scale_parent != no_id) shows_[pose.nodes[id].scale_parent] |= shows_[id];
  }
  if (!node_deformers_.holds_nothing()) {
    run_.player.pose(run_.timeline.time_s(frame.index()), node_deformers_, keyed_);
  }
  scales_.resize(first_deformer_ + run_.rig.deformers.size());
  for (const Route route : routes_) {
    scales_[route] = scale_of(pose, node_deformers_.holds_nothing() ? pose : keyed_, route);
    scales_[route].popping |= !is_world_pass(route) && shows_[top_of(route)] == 0;
  }
}

void DoubleScale::observe(const Frame& frame) {
  if (routes_.size() < 2 || !frame.is_scaled()) return;
  measure_routes(frame);
  const Pose& pose = frame.pose();
  scaled_above_.resize(first_deformer_);
  for (NodeId id = 0; id < first_deformer_; ++id) {
    const NodeId above = pose.nodes[id].scale_parent;
    scaled_above_[id] = above == no_id || run_.may_scale(above) ? above : scaled_above_[above];
  }
  for (const Route route : routes_) {
    NodeId above = route < first_deformer_ ? scaled_above_[route] : no_id;
    Mat3 between{0.0};
    for (int i = 0; i < nearest_ancestors && above != no_id; ++i, above = scaled_above_[above]) {
      // A neck that is scaled back down lets the head be scaled again.
      const Mat3& upper = scales_[above].log_scale;
      compare({above, route}, frame, inner(between, upper) < -inner(upper, upper) / 2);
      between += upper;
    }
    if (route < first_deformer_) continue;
    for (const Route earlier : routes_) {
      if (earlier < route &&
          (reaches(pose, route, top_of(earlier)) || reaches(pose, earlier, top_of(route)))) {
        compare({earlier, route}, frame);
      }
    }
  }
}

void DoubleScale::compare(const Pair& pair, const Frame& frame, bool is_undone_between) {
  const RouteScale& first = scales_[pair.first];
  const RouteScale& second = scales_[pair.second];
  if (first.popping || second.popping) return;
  Agreement& agreement = agreements_[pair];
  const double product = is_undone_between ? 0 : inner(first.log_scale, second.log_scale);
  agreement.product += product;
  agreement.first_square += inner(first.log_scale, first.log_scale);
  agreement.second_square += inner(second.log_scale, second.log_scale);
  agreement.first_peak = std::max(agreement.first_peak, first.peak);
  agreement.second_peak = std::max(agreement.second_peak, second.peak);
  if (product > agreement.best_product * (1 + 1e-5)) {
    agreement.best_product = product;
    agreement.best_index = frame.index();
  }
  if (product > 0 && std::min(first.peak, second.peak) > min_log_scale_) {
    add_frame(agreement.frames, frame.number());
  }
}

bool DoubleScale::is_doubled(const Agreement& agreement) const {
  return !agreement.frames.empty() && agreement.matches(min_match_) &&
         agreement.product > least_cosine * std::sqrt(agreement.first_square * agreement.second_square);
}

std::vector<Finding> DoubleScale::findings() const {
  // Pairs that share a route are one chain.
  std::vector<Route> leader(scales_.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto leader_of = [&](Route route) {
    while (leader[route] != route) route = leader[route] = leader[leader[route]];
    return route;
  };
  for (const auto& [pair, agreement] : agreements_) {
    if (is_doubled(agreement)) leader[leader_of(pair.second)] = leader_of(pair.first);
  }
  std::map<Route, std::vector<Pair>> chains;
  for (const auto& [pair, agreement] : agreements_) {
    if (is_doubled(agreement)) chains[leader_of(pair.first)].push_back(pair);
  }
  std::vector<Finding> found;
  found.reserve(chains.size());
  for (const auto& [route, chain] : chains) found.push_back(describe(chain));
  return found;
}

Finding DoubleScale::describe(const std::vector<Pair>& chain) const {
  const Rig& rig = run_.rig;
  std::set<Route> members;
  std::map<Route, Route> nearest_before;  // pairs are sorted, so the nearest is written last
  std::vector<FrameRange> frames;
  const Agreement* strongest = &agreements_.at(chain.front());
  bool copied = false;
  for (const Pair& pair : chain) {
    const Agreement& agreement = agreements_.at(pair);
    members.insert({pair.first, pair.second});
    nearest_before[pair.second] = pair.first;
    frames.insert(frames.end(), agreement.frames.begin(), agreement.frames.end());
    if (agreement.best_product > strongest->best_product * (1 + 1e-5)) strongest = &agreement;
    copied |= agreement.matches(same_amount);
  }

  // Add up the routes down each branch, and take the end where the extra scale is greatest.
  const Pose pose = run_.player.pose(run_.timeline.time_s(strongest->best_index));
  const Pose keyed = run_.player.pose(run_.timeline.time_s(strongest->best_index), node_deformers_);
  struct Branch {
    Route top, second, end;
    Mat3 extra{0.0};
  };
  std::map<Route, Branch> branches;
  const Branch* worst = nullptr;
  const auto name_of = [&](Route route) -> const std::string& {
    return source_name(rig, source_of(pose, route));
  };
  for (const auto& [route, before] : nearest_before) {
    const auto above = branches.find(before);
    Branch& branch = branches[route] = above != branches.end() ? above->second : Branch{before, route, route};
    branch.end = route;
    branch.extra += scale_of(pose, keyed, route).log_scale;
    const double gain =
        worst == nullptr ? 1 : inner(branch.extra, branch.extra) - inner(worst->extra, worst->extra);
    if (worst == nullptr || gain > 1e-6 || (gain > -1e-6 && name_of(route) < name_of(worst->end))) {
      worst = &branch;
    }
  }
  // Where a squash and its widening are equally far off, the squash is what the animator set.
  const PrincipalStretch extra = principal_axes(worst->extra);
  int axis = 0;
  const auto rank = [&](int i) { return std::abs(extra.factors[i]) * (extra.factors[i] < 0 ? 1.01 : 1); };
  for (int i = 1; i < 3; ++i) axis = rank(i) > rank(axis) ? i : axis;
  const double once =
      std::exp(glm::dot(extra.axes[axis], scale_of(pose, keyed, worst->top).log_scale * extra.axes[axis]));

  const NodeId shown_on = top_of(is_world_pass(worst->end) ? worst->top : worst->end);
  Finding finding = new_finding(run_, "double-scale", source_of(pose, worst->second), shown_on);
  finding.severity = copied && can_be_error_ ? Severity::error : Severity::warning;
  merge_frames(frames);
  finding.frames = std::move(frames);
  finding.worst_frame = run_.timeline.frame(strongest->best_index);
  finding.value = std::exp(std::clamp(extra.factors[axis], -600.0, 600.0));
  finding.limit = std::exp(min_log_scale_);
  finding.unit = "ratio";

  std::vector<Route> ordered(members.begin(), members.end());
  std::ranges::stable_sort(ordered, {}, [&](Route route) {
    return std::pair<Route, std::string_view>(route < first_deformer_ ? run_.facts.depth(route) : route,
                                              name_of(route));
  });
  const auto title_of = [&](Route route) {
    return (route < first_deformer_ ? ""
            : is_world_pass(route)  ? "the final pass "
                                    : "the deformer ") +
           name_of(route);
  };
  std::vector<std::string> names;
  std::vector<std::string> extras;
  for (const Route route : ordered) {
    names.push_back(title_of(route));
    if (route != worst->top) extras.push_back(name_of(route));
    if (route < first_deformer_ && route != shown_on) finding.affected.push_back(rig.nodes[route].name);
  }
  finding.message = fmt::format("{} is applied by {}: {} reaches {} of its size{}, where {} alone gives {}",
                                copied ? "the same scale" : "much the same scale", listed(names, 8),
                                finding.node, rounded(once * finding.value),
                                at_frame(run_, finding.worst_frame), name_of(worst->top), rounded(once));
  set_remedies(finding, rig,
               {worst->second < first_deformer_
                    ? Remedy{Remedy::Kind::remove_scale, name_of(worst->top), extras}
                    : Remedy{Remedy::Kind::remove_deformer, name_of(worst->second), {name_of(worst->top)}}});
  return finding;
}

}  // namespace riglint
