// Under a scale of (2, 1), a child turned by 45 degrees slants like a parallelogram. Each frame's skewed
// nodes are blamed on their ancestors (blame), gathered by cause (tally), and judged (verdict).
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "checks/check.hpp"
#include "checks/remedy_words.hpp"
#include "checks/shear/verdict.hpp"
#include "checks/warn_and_error.hpp"
#include "measure/frame.hpp"
#include "measure/keys_off_rest.hpp"
#include "measure/scale_sources.hpp"
#include "simulate/coverage.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// By node: the nearest node that spins it, itself included. What spins in another clip counts too, so that a
/// disc gets one verdict at rest and in motion; but only for what is fixed to it, or one somersault would
/// speak for every limb in every clip.
std::vector<NodeId> find_spinners(const ClipRun& run) {
  if (run.rig.dimensions != 2) return {};
  std::vector<bool> spins_here(run.rig.nodes.size());
  if (run.clip != nullptr) {
    for (const Track& track : run.clip->tracks) {
      if (spins(run.rig, track)) spins_here[track.target] = true;
    }
  }
  std::vector<NodeId> spinners(run.rig.nodes.size(), no_id);
  for (NodeId id = 0; id < spinners.size(); ++id) {
    const NodeId parent = run.rig.nodes[id].parent;
    const NodeId above = parent == no_id ? no_id : spinners[parent];
    if (run.facts.is_spun(id)) {
      spinners[id] = id;
    } else if (above != no_id && (spins_here[above] || !run.facts.is_turned(id))) {
      spinners[id] = above;
    }
  }
  return spinners;
}

class Shear final : public ClipCheck {
 public:
  Shear(ClipRun& run, const Limits& limits)
      : run_(run),
        limits_(limits),
        warn_deg_(warn_limit(limits)),
        min_share_(limits.at("min_share")),
        pop_scale_(limits.at("pop_scale")),
        spinners_(find_spinners(run)),
        blamer_(run.facts),
        pops_(run),
        plain_player_(run.player.with(PoseRules::plain_products())) {}

  void observe(Frame& frame) override {
    const std::span<const Blame> blames = blamer_.blame(frame.pose(), warn_deg_);
    run_.curves["skew"].push_back(blamer_.worst_deg());
    const bool by_coverage =
        !blames.empty() && run_.facts.has_geometry() && (min_share_ > 0 || run_.facts.has_swappable_parts());
    if (by_coverage) measure_seen_shares(frame, blames);
    for (std::size_t i = 0; i < blames.size(); ++i) {
      Excuse excuse = run_.facts.moves_geometry(blames[i].node) ? Excuse::none : Excuse::no_geometry;
      if (excuse == Excuse::none && by_coverage && seen_shares_[i] <= min_share_ &&
          !run_.facts.is_socket(blames[i].node)) {
        excuse = Excuse::small_part;
      }
      if (excuse == Excuse::none && is_in_perspective(blames[i])) excuse = Excuse::perspective;
      tally_.add(blames[i], excuse, frame.pose(), frame.number());
    }
    pops_.observe(frame);
    if (pop_scale_ > 0) watch_for_pops(frame.pose());
    // Where the engine is known, `engine-difference` measures what this can only guess at.
    if (run_.facts.engine() == Engine::none) observe_in_plain_engine(frame);
  }

  [[nodiscard]] bool needs_rigid_frames(double most_skew_deg) const override {
    return most_skew_deg > warn_deg_;
  }

  Outcome finish() override {
    ShearJudge judge(run_, run_.player, limits_, pops_);
    std::vector<SkewCause> causes = tally_.causes(run_.facts, excused_as_popping_);
    std::erase_if(causes, [&](const SkewCause& cause) { return judge.repeats_rest_pose(cause); });
    // The judge keeps one frame posed, so causes that are worst on the same frame go together.
    std::vector<std::size_t> order(causes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return causes[i].worst().worst_frame; });
    Outcome outcome{std::vector<Finding>(causes.size())};
    for (const std::size_t i : order) outcome.findings[i] = judge.judge(causes[i]);
    if (std::optional<Finding> note = engine_note()) outcome.findings.push_back(std::move(*note));
    return outcome;
  }

 private:
  /// 2D art tilts a wheel or a disc away from the viewer by spinning it under a scale that stays as it is.
  [[nodiscard]] bool is_in_perspective(const Blame& blame) const {
    const NodeId spinner = spinners_.empty() ? no_id : spinners_[blame.node];
    // Both are above the node, and parents come first.
    return blame.kind == SkewKind::inherited && spinner != no_id && spinner > blame.culprit &&
           !run_.may_scale(blame.culprit);
  }

  /// For each blame on a node that is seen at all, the share of the silhouette that its cause skews at least
  /// as far. The links of a tread or the bones of a tail are each tiny, but they slant together.
  void measure_seen_shares(Frame& frame, std::span<const Blame> blames) {
    measure_coverage(frame.played().mesh(), frame.played().areas(), run_.rig.nodes.size(), shares_);
    const auto cause_of = [&](std::size_t i) {
      return std::pair(frame.pose().nodes[blames[i].culprit].scaled_by, blames[i].kind);
    };
    by_cause_.resize(blames.size());
    std::iota(by_cause_.begin(), by_cause_.end(), 0);
    std::ranges::sort(by_cause_, {},
                      [&](std::size_t i) { return std::tuple(cause_of(i), -blames[i].skew_deg, i); });
    seen_shares_.resize(blames.size());
    double total = 0;
    for (std::size_t at = 0, next = 0; at < by_cause_.size(); ++at) {
      const std::size_t i = by_cause_[at];
      if (at > 0 && cause_of(by_cause_[at - 1]) != cause_of(i)) total = 0;
      const auto is_as_skewed = [&](std::size_t other) {
        return cause_of(other) == cause_of(i) &&
               blames[other].skew_deg >= blames[i].skew_deg - skew_noise_deg;
      };
      for (; next < by_cause_.size() && is_as_skewed(by_cause_[next]); ++next) {
        total += shares_[blames[by_cause_[next]].node];
      }
      seen_shares_[i] = shares_[blames[i].node] > 0 ? total : 0;
    }
  }

  /// The stronger excuse that `pop_scale` gives: the node, or one whose scale it inherits, gets very small,
  /// or passes through zero between frames.
  void watch_for_pops(const Pose& pose) {
    const std::size_t count = run_.rig.nodes.size();
    const bool first = excused_as_popping_.empty();
    excused_as_popping_.resize(count);
    last_scales_.resize(count);
    for (NodeId id = 0; id < count; ++id) {
      const Vec3& scale = pose.values.nodes[id].scale;
      const NodeId above = pose.nodes[id].scale_parent;
      if (share_left(run_.facts, pose, id) < pop_scale_ || (above != no_id && excused_as_popping_[above]) ||
          (!first && signs(scale) != signs(last_scales_[id]))) {
        excused_as_popping_[id] = true;
      }
      last_scales_[id] = scale;
    }
  }

  void observe_in_plain_engine(const Frame& frame) {
    const auto is_uneven = [](const Transform& own) { return is_off_rest(own.scale, Vec3{own.scale.x}); };
    const std::vector<Transform>& nodes = frame.pose().values.nodes;
    if (std::ranges::none_of(nodes, compensates_scale, &Transform::inherit) ||
        std::ranges::none_of(nodes, is_uneven)) {
      return;
    }
    plain_player_.pose(frame.time_s(), run_.as_played(), engine_pose_);
    for (const Blame& blame : blamer_.blame(engine_pose_, warn_deg_)) {
      const bool is_new = blame.skew_deg > skew_deg(frame.pose().nodes[blame.node].world.linear) + warn_deg_;
      if (is_new && run_.facts.moves_geometry(blame.node)) {
        engine_tally_.add(blame, Excuse::none, engine_pose_, frame.number());
      }
    }
  }

  [[nodiscard]] std::optional<Finding> engine_note() const {
    std::vector<SkewCause> causes = engine_tally_.causes(run_.facts, excused_as_popping_);
    std::erase_if(
        causes, [](const SkewCause& cause) { return cause.excuse != Excuse::none || is_meant(cause.kind); });
    if (causes.empty()) return std::nullopt;
    const auto worst_deg = [](const SkewCause& cause) { return cause.worst().worst.skew_deg; };
    Finding note =
        ShearJudge(run_, plain_player_, limits_, pops_).judge(std::ranges::max(causes, {}, worst_deg));
    std::erase_if(note.remedies,
                  [](const Remedy& remedy) { return remedy.kind == Remedy::Kind::stop_inheriting; });
    set_remedies(note, run_.rig, note.remedies);
    note.kind = "engine";
    note.severity = Severity::note;
    note.headline.insert(0, "without segment scale compensate, ");
    note.add(Detail::Kind::remark, "some engines ignore that setting, and inherit all scale");
    note.fix.insert(0, "if your engine ignores that setting, ");
    return note;
  }

  ClipRun& run_;
  const Limits& limits_;
  double warn_deg_;
  double min_share_;
  double pop_scale_;
  std::vector<NodeId> spinners_;
  SkewBlamer blamer_;
  Pops pops_;
  Player plain_player_;
  ShearTally tally_;
  ShearTally engine_tally_;
  std::vector<double> shares_;       // by node
  std::vector<double> seen_shares_;  // by blame
  std::vector<std::size_t> by_cause_;
  std::vector<bool> excused_as_popping_;
  std::vector<Vec3> last_scales_;
  Pose engine_pose_;
};

constexpr std::array shear_limits{
    Limit{"warn", 2, "degrees of skew above which it is a warning"},
    Limit{"error", 12, "degrees of skew above which it is an error; unless set, at least warn", "warn"},
    Limit{"min_share", 0,
          "share of the silhouette that skewed parts must cover for their skew to be more than a note"},
    Limit{"pop_scale", 0,
          "a part scaled below this on all axes anywhere in a clip is popping, and its skew there is a note"},
    Limit{"brief_frames", 0, "skew within the error limit that lasts no more frames in a row is a note"},
    Limit{"foreshortening", 0,
          "share of its size below which a bone is foreshortening its own mesh; skew within that mesh is "
          "then at most a warning"},
    Limit{"weighted_error", 1, "1 lets skew within a weighted mesh be an error; 0 keeps it a warning"},
};

std::vector<LimitLine> skew_lines(const ClipRun& /*run*/, const Limits& limits) {
  return {{limits.at("warn"), fmt::format("warning {}°", rounded(limits.at("warn")))},
          {limits.at("error"), fmt::format("error {}°", rounded(limits.at("error")))}};
}

/// The worst skew on a visible part.
constexpr std::array shear_curves{
    CheckCurve{.name = "skew", .label = "skew", .unit = "degrees", .lines = skew_lines}};

/// The skew of the finding's node that is put down to its cause. How skew is shared out depends on the least
/// that counts, so that is the check's own wherever the skew passes it.
double blamed_deg(SkewBlamer& blamer, const Pose& pose, const Finding& finding, double warn_deg) {
  for (const double least_deg : {warn_deg, skew_noise_deg}) {
    double most_deg = 0;
    for (const Blame& blame : blamer.blame(pose, least_deg)) {
      if (blame.node == finding.node_id && pose.nodes[blame.culprit].scaled_by == finding.cause_id) {
        most_deg = std::max(most_deg, blame.skew_deg);
      }
    }
    if (most_deg > 0) return most_deg;
  }
  return 0;
}

Gauge skew_gauge(const ClipRun& run, const Limits& limits, const Finding& finding) {
  return {"Skew of " + finding.node,
          [&finding, blamer = SkewBlamer(run.facts), warn_deg = warn_limit(limits)](Frame& frame) mutable {
            return blamed_deg(blamer, frame.pose(), finding, warn_deg);
          }};
}

Gauge plain_skew_gauge(const ClipRun& run, const Limits& limits, const Finding& finding) {
  return {
      "Skew of " + finding.node + " in such an engine",
      [&run, &finding, blamer = SkewBlamer(run.facts), player = run.player.with(PoseRules::plain_products()),
       warn_deg = warn_limit(limits)](Frame& frame) mutable {
        return blamed_deg(blamer, player.pose(frame.time_s(), run.as_played()), finding, warn_deg);
      }};
}

SecondPose pose_in_plain_engine(const ClipRun& run, const Finding& /*finding*/) {
  return {"In an engine that inherits all scale",
          [&run, player = run.player.with(PoseRules::plain_products())](double time_s, Snapshot& out) {
            out.take(player.pose(time_s, run.as_played()));
          }};
}

constexpr FindingKind skew_kind(std::string_view name, std::string_view meaning, RepairKind repair) {
  return {.name = name,
          .meaning = meaning,
          .curve = "skew",
          .highlight = Highlight::part_and_axes,
          .chains = true,
          .gauge = skew_gauge,
          .repair = repair};
}

}  // namespace

extern const Check shear_check{
    .id = "shear",
    .summary = "A rotated part is skewed by the uneven scale of an ancestor.",
    .what =
        "The skew of each node on every frame: how far the angle between two of its world axes is from "
        "90°. Under a scale of (2, 1), a child turned by 45° has 36.87°. The cause is the ancestor whose "
        "uneven scale brings the skew in. Mirrors, parts hidden by a scale near zero, and uneven scale as "
        "such are no fault.\n"
        "Past the limits in degrees, the pose is squared to see how far the skew moves the picture. Below "
        "1% of the height it is a note, and below 2% at most a warning. A socket is judged by its angle.\n"
        "At most a warning: a part that pops in or out, any skew in a file with no mesh, and a squash "
        "keyed on a control with no geometry of its own. That squash is a note where the engine keeps "
        "shear.\n"
        "Only a note: skew that was keyed as skew, a deliberate stretch along a diagonal, a 2D part that "
        "spins in perspective under a steady scale, and skew of scenery or of nodes that move no geometry.",
    .why =
        "The part slants like a parallelogram and changes shape as it turns. Engines that store only "
        "position, rotation and scale cannot hold the skew at all, and show a pose that the animator never "
        "saw.",
    .fix =
        "If the scale is keyed, move it to a childless bone that carries the skin. Then rebake the "
        "positions of all below it, or the squash is lost. If it is never keyed, apply it. In native and "
        "Spine rigs, stop the part from inheriting scale; a native rig can also squash in a final pass.\n"
        "Two things do not work: an inverse scale on the part that turns, and Blender's Inherit Scale "
        "setting, which is not exported.",
    .limits = shear_limits,
    .kinds =
        {skew_kind("inherited", "a turn under an ancestor's uneven scale", RepairKind::shear),
         skew_kind("baked", "shear stored in a node's matrix, which most engines drop", RepairKind::shear),
         skew_kind("authored", "skew that was keyed as skew", RepairKind::none),
         skew_kind("directional", "turn, scale, turn back: a stretch along a diagonal", RepairKind::none),
         // No axes are drawn, since it is about a pose that the file does not have.
         {.name = "engine",
          .meaning = "with no engine known, a rig that is square only thanks to segment scale compensate",
          .curve = "skew",
          .once_per_file = true,
          .second_pose = pose_in_plain_engine,
          .gauge = plain_skew_gauge}},
    .curves = shear_curves,
    .checks_rest_pose = true,
    .judges_apart = true,
    .start = start_check<Shear>};

}  // namespace riglint
