#include "lint/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lint/selection.hpp"
#include "lint/workload.hpp"
#include "measure/displacement.hpp"
#include "measure/squash_sites.hpp"
#include "simulate/code_squash.hpp"
#include "simulate/timeline.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr capacity::Limit probed_figures{200, "figures to probe"};
constexpr capacity::Limit probed_poses{20'000'000'000, "nodes posed, over all frames and candidates"};

/// Every frame is posed, but only this many vertices are skinned for one node: about 250 frames of a game's
/// character. Half of them go to the frames whose large parts are most skewed, and half are spread evenly.
constexpr double skinned_vertices = 1e6;
constexpr std::size_t least_skinned_frames = 32;

/// Plays a rig with one node squashed.
class NodeProbe {
 public:
  NodeProbe(const RigFacts& facts, const Figure& figure, const SquashSites& sites, std::uint32_t deformer,
            double amount, std::optional<double> fps)
      : facts_(facts),
        rig_(facts.rig()),
        figure_(figure),
        shares_(sites.shares),
        deformer_(deformer),
        amount_(amount),
        fps_(fps) {
    const std::vector<bool> is_carried = nodes_within(rig_, rig_.deformers[deformer].node);
    std::ranges::copy_if(figure.nodes, std::back_inserter(carried_),
                         [&](NodeId node) -> bool { return is_carried[node]; });
  }

  void measure(const SquashSite& site, ProbedNode& found) {
    const std::optional<double> squashed_level = feet_level(amount_);
    const std::optional<double> level = feet_level(1);
    // A figure that is hidden at rest has only its pivot to go by.
    found.lift = (squashed_level && level ? *squashed_level - *level
                                          : (amount_ - 1) * glm::dot(site.to_feet, rig_.up)) /
                 figure_.height;
    find_skews(std::nullopt, found);
    for (std::size_t clip = 0; clip < rig_.clips.size(); ++clip) find_skews(clip, found);
    keep_frames_to_skin();
    if (facts_.engine() != Engine::none) found.engine_gap.emplace();
    for (auto first = moments_.begin(); first != moments_.end();) {
      const auto end = std::find_if(first, moments_.end(), [&](const WorstFrame& moment) {
        return moment.clip_index != first->clip_index;
      });
      find_displacements({first, end}, found);
      first = end;
    }
  }

 private:
  [[nodiscard]] Clip squashed(std::optional<std::size_t> clip, double amount) const {
    return squashed_clip(rig_, clip ? &rig_.clips[*clip] : nullptr, deformer_, amount);
  }

  [[nodiscard]] FrozenScales held_in(std::optional<std::size_t> clip) const {
    return clip ? FrozenScales::nothing() : facts_.rest_pose_held();
  }

  [[nodiscard]] std::optional<double> feet_level(double amount) const {
    const Clip clip = squashed(std::nullopt, amount);
    const Player player(rig_, &clip);
    Snapshot rest(facts_, player);
    rest.take(0, facts_.rest_pose_held());
    const Box box = rest.bounds(figure_.parts);
    return box.empty() ? std::nullopt : std::optional(box.bottom(rig_.up));
  }

  void keep_if_worse(WorstFrame& worst, const WorstFrame& moment, double value, NodeId node) const {
    constexpr double noise = 1e-6;
    if (!std::isfinite(value) || value <= worst.value + noise || node == no_id) return;
    worst = moment;
    worst.value = value;
    worst.clip = moment.clip_index ? rig_.clips[*moment.clip_index].name : "";
    worst.node = rig_.nodes[node].name;
  }

  void find_skews(std::optional<std::size_t> index, ProbedNode& found) {
    const Clip clip = squashed(index, amount_);
    const Player player(rig_, &clip);
    const Timeline timeline = index ? Timeline(clip, fps_) : Timeline();
    const FrozenScales held = held_in(index);
    Pose pose;
    std::vector<std::uint8_t> hidden;
    for (std::size_t i = 0; i < timeline.size(); ++i) {
      WorstFrame& moment = moments_.emplace_back(
          WorstFrame{.clip_index = index, .frame = timeline.frame(i), .time_s = timeline.time_s(i)});
      player.pose(moment.time_s, held, pose);
      const bool hides_any = facts_.find_hidden(pose, hidden);
      for (const NodeId node : carried_) {
        if (hides_any && hidden[node] != 0) continue;
        const double skew = skew_deg(pose.nodes[node].world.linear);
        keep_if_worse(found.skew_deg, moment, skew, node);
        if (std::isfinite(skew)) moment.value = std::max(moment.value, skew * std::sqrt(shares_[node]));
      }
    }
  }

  void keep_frames_to_skin() {
    double vertices = 1;
    for (const std::uint32_t part : figure_.parts) {
      vertices += static_cast<double>(facts_.surface().meshes[rig_.parts[part].mesh].vertex_count);
    }
    const std::size_t room =
        std::max(static_cast<std::size_t>(skinned_vertices / vertices), least_skinned_frames);
    if (moments_.size() <= room) return;
    std::vector<double> weights(moments_.size());
    std::ranges::transform(moments_, weights.begin(), &WorstFrame::value);
    const auto cut = weights.begin() + static_cast<std::ptrdiff_t>(room / 2);
    std::nth_element(weights.begin(), cut, weights.end(), std::greater());
    const std::size_t stride = 2 * moments_.size() / room;
    std::vector<WorstFrame> kept;
    for (std::size_t i = 0; i < moments_.size(); ++i) {
      if (moments_[i].value > *cut || i % stride == 0) kept.push_back(moments_[i]);
    }
    moments_ = std::move(kept);
  }

  /// The moments are of one clip.
  void find_displacements(std::span<const WorstFrame> moments, ProbedNode& found) const {
    const Clip clip = squashed(moments.front().clip_index, amount_);
    const FrozenScales held = held_in(moments.front().clip_index);
    const Player player(rig_, &clip);
    Snapshot played(facts_, player);
    std::vector<std::pair<Player, WorstFrame*>> others{
        {player.with({.shear = ShearRule::squared}), &found.displacement}};
    if (found.engine_gap && !brings_its_runtime(rig_)) {
      // What an importer does to keys is no matter of the squash.
      others.emplace_back(player.with(keeps_shear(facts_.engine(), rig_) ? PoseRules::plain_products()
                                                                         : rules_of(facts_.engine(), rig_)),
                          &*found.engine_gap);
    }
    for (const WorstFrame& moment : moments) {
      played.take(moment.time_s, held);
      for (const auto& [other_player, worst] : others) {
        Snapshot other(facts_, other_player);
        other.take(moment.time_s, held);
        const Displacement moved = displacement(played, other, figure_);
        keep_if_worse(*worst, moment, moved.share_of_height, moved.node);
      }
    }
  }

  const RigFacts& facts_;
  const Rig& rig_;
  const Figure& figure_;
  const std::vector<double>& shares_;
  std::uint32_t deformer_;
  double amount_;
  std::optional<double> fps_;
  std::vector<NodeId> carried_;
  std::vector<WorstFrame> moments_;  // each frame, with how much its skew is likely to show
};

std::vector<std::string> drawbacks_of(const SquashSite& site) {
  std::vector<std::string> clauses;
  if (!site.is_at_feet) clauses.emplace_back("its pivot is not at the feet");
  if (site.scales_collider) clauses.emplace_back("it scales a collider or a body too");
  if (site.scales_others) clauses.emplace_back("it scales another figure too");
  if (site.is_ignored) clauses.emplace_back("the bones below it do not inherit its scale");
  if (!site.is_whole) {
    clauses.push_back(fmt::format("it leaves {}% of the figure behind", rounded(100 - 100 * site.share, 2)));
  }
  if (!site.is_upright) clauses.emplace_back("none of its axes points up");
  if (site.is_keyed) clauses.emplace_back("clips key its scale, and would overwrite the game's");
  if (site.is_out_of_reach) clauses.emplace_back("the engine makes a bone of it, and no node");
  return clauses;
}

std::string label_of(const Rig& rig, NodeId node) {
  const std::string& name = rig.nodes[node].name;
  return std::ranges::count(rig.nodes, name, &Node::name) > 1 ? node_path(rig, node) : name;
}

SquashAdvice advice_for(const RigFacts& facts, const Pose& rest, const Figure& figure,
                        const SquashSites& sites) {
  const Rig& rig = facts.rig();
  const auto above_from_world = [&](NodeId node) {
    const NodeId parent = rig.nodes[node].parent;
    return parent == no_id ? Affine{} : inverse(rest.nodes[parent].world).value_or(Affine{});
  };
  // The game moves a scene's root, so code that put it back at its rest position would teleport it.
  const auto may_be_moved = [&](NodeId node) {
    return !facts.is_animated(node) && (!rig.is_engine_scene() || rig.nodes[node].parent != no_id);
  };
  SquashAdvice advice{.drop_in_clips = sites.drop_in_clips / figure.height};
  const auto usable = std::ranges::find_if(sites.best_first, [&](const SquashSite& site) {
    return site.is_safe() || (site.lacks_only_a_pivot() && may_be_moved(site.node));
  });
  if (usable != sites.best_first.end()) {
    advice.node = usable - sites.best_first.begin();
    advice.axis = upright_axis(rig, rest, usable->node);
    if (usable->is_safe()) return advice;
    advice.to_feet = above_from_world(usable->node).linear * usable->to_feet;
  }
  for (const NodeId top : sites.tops) {
    advice.needs_parent.push_back(label_of(rig, top));
    advice.is_keyed_from_above |=
        rig.is_engine_scene() && std::ranges::any_of(rig.clips, [&](const Clip& clip) {
          return !is_within(rig, clip.owner, top) &&
                 std::ranges::any_of(clip.tracks, [&](const Track& track) {
                   return track.property != Property::parameter && is_within(rig, track.target, top);
                 });
        });
    advice.draws_on_collider |= rig.nodes[top].body.has_value() || !rig.nodes[top].colliders.empty();
  }
  if (sites.tops.empty()) return advice;
  const NodeId top = sites.tops.front();
  const NodeId under = advice.draws_on_collider ? top : rig.nodes[top].parent;
  advice.parent_at = sites.feet;
  advice.is_models_root = under == no_id && !rig.is_engine_scene() && sites.is_origin_at_feet;
  if (advice.is_models_root) advice.node.reset();
  double height = figure.height;
  if (under != no_id) {
    const Affine under_from_world = inverse(rest.nodes[under].world).value_or(Affine{});
    advice.parent_at = under_from_world * sites.feet;
    advice.parent_under = label_of(rig, under);
    advice.parent_axis = upright_axis(rig, rest, under);
    height *= glm::length(under_from_world.linear * rig.up);
  }
  constexpr double least_told_share = 0.001;
  for (int i = 0; i < 3; ++i) {
    if (std::abs(advice.parent_at[i]) < least_told_share * height) advice.parent_at[i] = 0;
  }
  return advice;
}

}  // namespace

std::vector<ProbedFigure> probe_rig(const Rig& rig, const RigSettings& settings, double amount,
                                    ThreadPool& pool, const OnProbed& on_probed) {
  // The figures are those of the rig as it is. Only poses know of the deformers, which rest at 1.
  Rig probed = rig;
  const RigFacts facts(probed, settings.roles(), settings.engine.value_or(Engine::none));
  const std::vector<std::uint32_t> chosen = figures_to_squash(facts);
  if (chosen.empty()) {
    fail(ErrorCode::unsupported,
         "a squash needs a mesh to be judged by, and it has none; probe the mesh's file");
  }
  capacity::require(static_cast<double>(chosen.size()), probed_figures, "too large");
  require_bearable_work(rig, chosen_clips(rig), settings.fps);

  const Pose rest = Player(rig, nullptr).pose(0, FrozenScales::all_but(facts.hidden_at_rest()));
  std::vector<ProbedFigure> figures;
  std::vector<SquashSites> sites;
  std::vector<std::pair<std::size_t, std::size_t>> jobs;
  for (const std::uint32_t index : chosen) {
    const Figure& figure = facts.figures().all[index];
    const SquashSites& found = sites.emplace_back(find_squash_sites(facts, figure, chosen));
    const NodeId named = figure.body != no_id ? figure.body
                         : found.tops.empty() ? figure.nodes.front()
                                              : found.tops.front();
    figures.push_back(
        {.name = rig.nodes[named].name, .index = index, .advice = advice_for(facts, rest, figure, found)});
    for (const SquashSite& site : found.best_first) {
      jobs.emplace_back(figures.size() - 1, figures.back().nodes.size());
      figures.back().nodes.push_back({.name = rig.nodes[site.node].name,
                                      .path = node_path(rig, site.node),
                                      .label = label_of(rig, site.node),
                                      .deformer = add_code_squash(probed, rest, site.node, 1),
                                      .share = site.share,
                                      .scales_collider = site.scales_collider,
                                      .drawbacks = drawbacks_of(site)});
    }
  }
  double frames = 1;
  for (const Clip& clip : rig.clips) frames += static_cast<double>(Timeline(clip, settings.fps).size());
  capacity::require(frames * static_cast<double>(jobs.size() * (rig.nodes.size() + jobs.size())),
                    probed_poses, "too large");

  pool.for_each(jobs.size(), [&](std::size_t i) {
    const ProbedFigure& figure = figures[jobs[i].first];
    ProbedNode& node = figures[jobs[i].first].nodes[jobs[i].second];
    NodeProbe(facts, facts.figures().all[figure.index], sites[jobs[i].first], node.deformer, amount,
              settings.fps)
        .measure(sites[jobs[i].first].best_first[jobs[i].second], node);
  });
  if (on_probed) on_probed(facts, figures);
  return figures;
}

}  // namespace riglint
