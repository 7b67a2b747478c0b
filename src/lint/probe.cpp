#include "lint/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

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

  void measure(ProbedNode& found) {
    found.lift = (feet_level(amount_) - feet_level(1)) / figure_.height;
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

  [[nodiscard]] double feet_level(double amount) const {
    const Clip clip = squashed(std::nullopt, amount);
    const Player player(rig_, &clip);
    Snapshot rest(facts_, player);
    rest.take(0, facts_.rest_pose_held());
    const Box box = rest.bounds(figure_.parts);
    return box.empty() ? 0 : box.bottom(rig_.up);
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
  if (!site.is_whole)
    clauses.push_back(fmt::format("it leaves {}% of the figure behind", rounded(100 - 100 * site.share, 2)));
  if (!site.is_upright) clauses.emplace_back("none of its axes points up");
  if (site.is_keyed) clauses.emplace_back("clips key its scale, and would overwrite the game's");
  if (site.is_out_of_reach) clauses.emplace_back("the engine makes a bone of it, and no node");
  return clauses;
}

SquashAdvice advice_for(const RigFacts& facts, const Pose& rest, const Figure& figure,
                        const SquashSites& sites) {
  const Rig& rig = facts.rig();
  const auto above_from_world = [&](NodeId node) {
    const NodeId parent = rig.nodes[node].parent;
    return parent == no_id ? Affine{} : inverse(rest.nodes[parent].world).value_or(Affine{});
  };
  SquashAdvice advice;
  const auto usable = std::ranges::find_if(sites.best_first, [&](const SquashSite& site) {
    return site.is_safe() || (site.lacks_only_a_pivot() && !facts.is_animated(site.node));
  });
  if (usable != sites.best_first.end()) {
    advice.node = usable - sites.best_first.begin();
    advice.axis = upright_axis(rig, rest, usable->node);
    if (usable->is_safe()) return advice;
    advice.to_feet = above_from_world(usable->node).linear * usable->to_feet;
  }
  for (const NodeId top : sites.tops) {
    advice.needs_parent.push_back(rig.nodes[top].name);
    advice.is_keyed_from_above |= std::ranges::any_of(rig.clips, [&](const Clip& clip) {
      return !is_within(rig, clip.owner, top) && std::ranges::any_of(clip.tracks, [&](const Track& track) {
        return track.property != Property::parameter && is_within(rig, track.target, top);
      });
    });
    advice.draws_on_collider |= rig.nodes[top].body.has_value() || !rig.nodes[top].colliders.empty();
  }
  if (sites.tops.empty()) return advice;
  const NodeId top = sites.tops.front();
  const NodeId under = advice.draws_on_collider ? top : rig.nodes[top].parent;
  const Player player(rig, nullptr);
  Snapshot posed(facts, player);
  posed.take(rest);
  const Box box = posed.bounds(figure.parts);
  // Under the figure's own origin, unless that lies beside it.
  Vec3 feet = box.empty() ? Vec3{0.0} : rest.nodes[top].world.translation;
  if (!box.empty()) {
    feet += rig.up * (box.bottom(rig.up) - glm::dot(feet, rig.up));
    if (box.gap_to({feet, feet}) > 0) feet = box.middle() - rig.up * box.extent(rig.up) / 2.0;
  }
  advice.parent_at = under == no_id ? feet : inverse(rest.nodes[under].world).value_or(Affine{}) * feet;
  if (under != no_id) advice.parent_under = rig.nodes[under].name;
  if (!advice.node && under != no_id) advice.axis = upright_axis(rig, rest, under);
  return advice;
}

std::vector<std::uint32_t> figures_to_probe(const RigFacts& facts) {
  const std::vector<Figure>& all = facts.figures().all;
  std::vector<bool> is_animated(facts.rig().nodes.size());
  for (NodeId id = 0; id < is_animated.size(); ++id) is_animated[id] = facts.is_animated(id);
  mark_descendants(facts.rig(), is_animated);
  const auto is_still = [&](std::uint32_t i) {
    return all[i].body == no_id &&
           std::ranges::none_of(all[i].nodes, [&](NodeId node) -> bool { return is_animated[node]; });
  };
  std::vector<std::uint32_t> chosen(all.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  std::erase_if(chosen, [&](std::uint32_t i) { return all[i].is_scenery; });
  if (!std::ranges::all_of(chosen, is_still)) std::erase_if(chosen, is_still);
  std::ranges::stable_sort(chosen, {}, [&](std::uint32_t i) { return -all[i].size; });
  return chosen;
}

}  // namespace

std::vector<ProbedFigure> probe_rig(const Rig& rig, const RigSettings& settings, double amount,
                                    ThreadPool& pool, const OnProbed& on_probed) {
  // The figures are those of the rig as it is. Only poses know of the deformers, which rest at 1.
  Rig probed = rig;
  const RigFacts facts(probed, settings.roles(), settings.engine.value_or(Engine::none));
  const std::vector<std::uint32_t> chosen = figures_to_probe(facts);
  if (chosen.empty()) {
    fail(ErrorCode::unsupported,
         "a squash needs a mesh to be judged by, and it has none; probe the mesh's file");
  }
  capacity::require(static_cast<double>(chosen.size()), probed_figures, "too large");
  std::vector<std::size_t> clips(rig.clips.size());
  std::iota(clips.begin(), clips.end(), 0);
  require_bearable_work(rig, clips, settings.fps);

  const Pose rest = Player(rig, nullptr).pose(0, FrozenScales::all_but(facts.hidden_at_rest()));
  std::vector<ProbedFigure> figures;
  std::vector<SquashSites> sites;
  std::vector<std::pair<std::size_t, std::size_t>> jobs;
  for (const std::uint32_t index : chosen) {
    const Figure& figure = facts.figures().all[index];
    const SquashSites& found = sites.emplace_back(find_squash_sites(facts, figure));
    const NodeId named = figure.body != no_id ? figure.body
                         : found.tops.empty() ? figure.nodes.front()
                                              : found.tops.front();
    figures.push_back(
        {.name = rig.nodes[named].name, .index = index, .advice = advice_for(facts, rest, figure, found)});
    for (const SquashSite& site : found.best_first) {
      jobs.emplace_back(figures.size() - 1, figures.back().nodes.size());
      figures.back().nodes.push_back({.name = rig.nodes[site.node].name,
                                      .path = node_path(rig, site.node),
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
        .measure(node);
  });
  if (on_probed) on_probed(facts, figures);
  return figures;
}

}  // namespace riglint
