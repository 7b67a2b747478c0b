#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "checks/check.hpp"
#include "checks/shear/tally.hpp"
#include "measure/frame.hpp"
#include "simulate/coverage.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

class Shear final : public ClipCheck {
 public:
  Shear(ClipRun& run, const Limits& limits)
      : run_(run),
        error_deg_(limits.at("error")),
        warn_deg_(std::min(limits.at("warn"), error_deg_)),
        min_share_(limits.at("min_share")),
        pop_scale_(limits.at("pop_scale")),
        blamer_(run.facts),
        tally_(run, limits.at("foreshortening")),
        engine_tally_(run) {}

  void observe(Frame& frame) override {
    const std::span<const Blame> blames = blamer_.blame(frame.pose(), warn_deg_);
    run_.curves["skew"].push_back(blamer_.worst_deg());
    const bool by_coverage =
        !blames.empty() && run_.facts.has_geometry() && (min_share_ > 0 || run_.facts.has_swappable_parts());
    if (by_coverage) measure_seen_shares(frame, blames);
    for (std::size_t i = 0; i < blames.size(); ++i) {
      Excuse excuse = run_.facts.moves_geometry(blames[i].node) ? Excuse::none : Excuse::no_geometry;
      if (excuse == Excuse::none && by_coverage && seen_shares_[i] <= min_share_) excuse = Excuse::small_part;
      tally_.add(blames[i], excuse, frame.pose(), frame.number());
    }
    if (pop_scale_ > 0) watch_for_pops(frame.pose());
    observe_in_plain_engine(frame);
  }

  Outcome finish() override {
    Outcome outcome{tally_.findings(warn_deg_, error_deg_, pops_)};
    if (std::optional<Finding> note = engine_note()) outcome.findings.push_back(std::move(*note));
    return outcome;
  }

 private:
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
        return cause_of(other) == cause_of(i) && blames[other].skew_deg >= blames[i].skew_deg - 0.01;
      };
      for (; next < by_cause_.size() && is_as_skewed(by_cause_[next]); ++next) {
        total += shares_[blames[by_cause_[next]].node];
      }
      seen_shares_[i] = shares_[blames[i].node] > 0 ? total : 0;
    }
  }

  /// A node pops if it, or one whose scale it inherits, gets very small, or passes through zero between
  /// frames.
  void watch_for_pops(const Pose& pose) {
    const std::size_t count = run_.rig.nodes.size();
    const bool first = pops_.empty();
    pops_.resize(count);
    last_scales_.resize(count);
    for (NodeId id = 0; id < count; ++id) {
      const Vec3& scale = pose.values.nodes[id].scale;
      const NodeId above = pose.nodes[id].scale_parent;
      const double full = largest_size(run_.rig.nodes[id].rest_scale(), run_.rig.dimensions);
      if (smallest_size(scale, run_.rig.dimensions) < pop_scale_ * full || (above != no_id && pops_[above]) ||
          (!first && signs(scale) != signs(last_scales_[id]))) {
        pops_[id] = true;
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
    run_.player.with(PoseRules::plain_products())
        .pose(run_.timeline.time_s(frame.index()),
              run_.clip != nullptr ? Held::nothing() : run_.facts.rest_pose_held(), engine_pose_);
    for (const Blame& blame : blamer_.blame(engine_pose_, warn_deg_)) {
      const bool is_new = blame.skew_deg > skew_deg(frame.pose().nodes[blame.node].world.linear) + warn_deg_;
      if (is_new && run_.facts.moves_geometry(blame.node)) {
        engine_tally_.add(blame, Excuse::none, engine_pose_, frame.number());
      }
    }
  }

  [[nodiscard]] std::optional<Finding> engine_note() const {
    std::vector<Finding> found = engine_tally_.findings(warn_deg_, error_deg_, pops_);
    std::erase_if(found, [](const Finding& finding) { return finding.quiet; });
    if (found.empty()) return std::nullopt;
    Finding note = std::ranges::max(found, {}, &Finding::value);
    note.kind = "engine";
    note.severity = Severity::note;
    note.message = fmt::format(
        "in an engine that ignores segment scale compensate and inherits all scale, {}", note.message);
    note.fix = fmt::format(
        "none is needed if your engine honours the setting; otherwise put the scale on a childless joint "
        "under {}",
        note.cause);
    return note;
  }

  ClipRun& run_;
  double error_deg_;
  double warn_deg_;
  double min_share_;
  double pop_scale_;
  SkewBlamer blamer_;
  ShearTally tally_;
  ShearTally engine_tally_;
  std::vector<double> shares_;       // by node
  std::vector<double> seen_shares_;  // by blame
  std::vector<std::size_t> by_cause_;
  std::vector<bool> pops_;
  std::vector<Vec3> last_scales_;
  Pose engine_pose_;
};

constexpr std::array shear_limits{
    Limit{"warn", 2, "degrees of skew above which it is a warning"},
    Limit{"error", 5, "degrees of skew above which it is an error; unless set, at least warn", "warn"},
    Limit{"min_share", 0,
          "share of the silhouette that skewed parts must cover for their skew to be more than a note"},
    Limit{"pop_scale", 0,
          "a part scaled below this anywhere in a clip is popping, and its skew there is a note"},
    Limit{"foreshortening", 0,
          "share of its size below which a bone is foreshortening its own mesh; skew within that mesh is "
          "then at most a warning"},
};

std::vector<LimitLine> skew_lines(const ClipRun& /*run*/, const Limits& limits) {
  return {{limits.at("warn"), fmt::format("warning {}°", rounded(limits.at("warn")))},
          {limits.at("error"), fmt::format("error {}°", rounded(limits.at("error")))}};
}

/// The worst skew on a visible part.
constexpr std::array shear_curves{
    CheckCurve{.name = "skew", .label = "skew", .unit = "degrees", .lines = skew_lines}};

constexpr FindingKind skew_kind(std::string_view name, std::string_view meaning) {
  return {name, meaning, "skew", Highlight::part_and_axes, "also skewed"};
}

}  // namespace

extern const Check shear_check{
    .id = "shear",
    .summary = "A rotated part is skewed by the uneven scale of an ancestor.",
    .what =
        "The skew of each node on every frame: how far the angle between two of its world axes is from 90°. "
        "Under a scale of (2, 1), a child turned by 45° has 36.87°. The cause is the ancestor whose uneven "
        "scale brings the skew in. Mirrors, parts hidden by a scale near zero, and uneven scale as such are "
        "no fault. Skew that was keyed as skew, a deliberate stretch along a diagonal, and nodes that move "
        "no geometry are only notes.",
    .why =
        "The part slants like a parallelogram and changes shape as it turns. Engines that store only "
        "position, rotation and scale cannot hold the skew at all, and show a pose that the animator never "
        "saw.",
    .fix =
        "Put the scale on a childless bone that carries the skin, take the turning part out of the chain, or "
        "apply the object's scale. In native and Spine rigs, stop the part from inheriting scale, or squash "
        "in a final pass. An inverse scale on the part that turns cancels nothing, and Blender's Inherit "
        "Scale setting is not exported.",
    .limits = shear_limits,
    .kinds = {skew_kind("inherited", "a turn under an ancestor's uneven scale"),
              skew_kind("baked", "shear stored in a node's matrix, which most engines drop"),
              skew_kind("authored", "skew that was keyed as skew"),
              skew_kind("directional", "turn, scale, turn back: a stretch along a diagonal"),
              // No axes are drawn, since it is about a pose that the file does not have.
              {.name = "engine",
               .meaning = "a rig that is square only thanks to segment scale compensate",
               .curve = "skew",
               .affected_heading = "also skewed",
               .once_per_file = true}},
    .curves = shear_curves,
    .checks_rest_pose = true,
    .start = start_check<Shear>};

}  // namespace riglint
