// A ball squashed about its centre floats, on the very frame that should sell its weight. Each anchor
// (measure/anchors) is watched while it is in contact. Frames on which it is too far from home make a slip,
// and slips with one cause make a finding.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>

#include "checks/anchor/anchor_finding.hpp"
#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/body_share.hpp"
#include "measure/colliders.hpp"
#include "measure/floor.hpp"
#include "measure/overshoots.hpp"
#include "measure/pops.hpp"
#include "measure/scale_sources.hpp"
#include "measure/scene_rules.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Offsets within this share of each other are equal, so that noise does not choose between two feet or
/// frames.
constexpr double offset_noise = 1e-4;

double limit_of(const Anchor& anchor, const Limits& limits) {
  return std::max(anchor.height * limits.at(anchor.limit_name()), anchor.least_gap);
}

class AnchorDisplacement final : public ClipCheck {
 public:
  AnchorDisplacement(ClipRun& run, const Limits& limits)
      : run_(run),
        limits_(limits),
        anchors_(find_anchors(run)),
        slips_(anchors_.size()),
        pops_(run),
        worst_frame_(run),
        offsets_(run.curves["anchor_offset"] = std::vector<double>(run.timeline.size())) {}

  void observe(Frame& frame) override {
    pops_.observe(frame);
    for (std::size_t i = 0; i < anchors_.size(); ++i) {
      Anchor& anchor = *anchors_[i];
      // With no scale off rest, only a promise can be broken.
      if (!anchor.is_promised && !frame.is_scaled()) continue;
      if (!anchor.holds_on(frame)) continue;
      any_contact_ = true;
      const Anchor::Gap gap = anchor.gap(frame);
      if (std::abs(gap.offset) > std::abs(offsets_[frame.index()]) && std::isfinite(gap.offset)) {
        offsets_[frame.index()] = gap.offset;
      }
      if (std::abs(gap.offset) > limit_of(anchor, limits_) && std::isfinite(gap.offset)) {
        extend(slips_[i], {&anchor, {frame.number(), frame.number()}, frame.index(), gap});
      }
    }
  }

  [[nodiscard]] bool needs_rigid_frames(double /*most_skew_deg*/) const override {
    return std::ranges::any_of(anchors_, [](const auto& anchor) { return anchor->is_promised; });
  }

  Outcome finish() override {
    // Only a squash in code has anchors in the rest pose.
    if (run_.clip == nullptr && anchors_.empty()) return {};
    if (anchors_.empty() && !run_.facts.has_geometry()) {
      return {.skipped_because = for_want_of_a_mesh(run_.rig, "no mesh and no declared contact")};
    }
    if (!anchors_.empty() && !run_.scale_sources().empty() && !touches_anywhere()) {
      return {.skipped_because = "no contact"};
    }
    if (anchors_.empty() && run_.rig.is_engine_scene() && !run_.scaled_figures().empty()) {
      return {.skipped_because = why_no_contact()};
    }

    for (const Slip& slip : worst_first()) add_to_finding(slip);
    Outcome outcome;
    for (auto& [key, finding] : by_cause_) {
      // The declared contact's finding has the same fix.
      if (key.second == Anchor::Kind::inferred && by_cause_.contains({key.first, Anchor::Kind::floor})) {
        continue;
      }
      merge_frames(finding.frames);
      outcome.findings.push_back(std::move(finding));
    }
    return outcome;
  }

 private:
  static void extend(std::vector<Slip>& slips, const Slip& now) {
    if (slips.empty() || slips.back().frames.last + 1 != now.frames.first) return slips.push_back(now);
    const int first = slips.back().frames.first;
    if (std::abs(now.worst.offset) > std::abs(slips.back().worst.offset) * (1 + offset_noise)) {
      slips.back() = now;
    }
    slips.back().frames = {first, now.frames.last};
  }

  [[nodiscard]] std::string why_no_contact() const {
    const bool any_stands = std::ranges::any_of(
        run_.scaled_figures(), [](const ScaledFigure& scaled) { return scaled.figure->stands_on_collider; });
    return any_stands ? "its name does not say that it plays on the ground"
                      : "no scaled part stands on a collider";
  }

  /// A contact on a frame with no scale shows that there was something to check.
  bool touches_anywhere() {
    for (std::size_t index = 0; index < run_.timeline.size() && !any_contact_; ++index) {
      worst_frame_.seek(index);
      any_contact_ = !worst_frame_.is_scaled() && std::ranges::any_of(anchors_, [&](const auto& anchor) {
        return anchor->holds_on(worst_frame_);
      });
    }
    return any_contact_;
  }

  /// So that the first slip of each cause is the one described.
  [[nodiscard]] std::vector<Slip> worst_first() const {
    std::vector<Slip> all;
    for (const std::vector<Slip>& slips : slips_) all.insert(all.end(), slips.begin(), slips.end());
    std::ranges::stable_sort(all, {}, [](const Slip& slip) {
      return std::pair<double, std::string_view>(
          -std::round(std::abs(slip.worst.offset) / slip.anchor->height / offset_noise), slip.anchor->name);
    });
    return all;
  }

  /// Whether another finding tells this slip better, or it is no fault.
  bool is_left_out(const Slip& slip, const SlipCause& cause) {
    if (!cause.is_scale || slip.anchor->kind == Anchor::Kind::deformer) return false;
    for (std::size_t i = 0; i < anchors_.size() && cause.source.type == ScaleSource::Type::deformer; ++i) {
      if (anchors_[i]->deformer == cause.source.index && !slips_[i].empty()) return true;
    }
    if (!slip.anchor->is_promised && is_overshooting(run_, cause.source, worst_frame_.time_s())) return true;
    if (slip.anchor->kind != Anchor::Kind::inferred) return false;
    // An engine that cannot scale a collider has a finding for that.
    const Figure& figure = *slip.anchor->of->figure;
    if (figure.stands_on_collider && !scene_rules(run_.rig)->resizes_colliders &&
        scales_a_collider(run_.facts, figure, cause.source) &&
        !is_even(worst_frame_.pose().values.nodes[cause.source.index].scale, run_.rig.dimensions)) {
      return true;
    }
    return spawns_or_vanishes(slip, cause.source) || lies_sunk(*slip.anchor, cause.source) ||
           moves_only_a_margin(slip, cause.source);
  }

  /// What does so about its middle has no footing to keep. But a body on its collider still has one if it
  /// only blinks, or is squashed in full view before it is hidden.
  bool spawns_or_vanishes(const Slip& slip, ScaleSource cause) {
    const Rig& rig = run_.rig;
    const Figure& figure = *slip.anchor->of->figure;
    const NodeId node = scaled_node(run_.facts, cause);
    if (!pops_.around(slip.worst_index, node)) return false;
    if (!figure.stands_on_collider) return true;
    for (NodeId id = node; id != no_id; id = rig.nodes[id].parent) {
      if (pops_.by_own_scale(id)) return true;
    }
    Frame end(run_);
    const auto is_the_body_on = [&](std::size_t index) {
      end.seek(index);
      return !end.unsmeared().bounds(figure.parts).empty() &&
             share_scaled_by(run_, end, figure, cause) >= body_share;
    };
    const bool is_squashed =
        !is_even(share_of_rest(worst_frame_.pose().values.nodes[node].scale, rig.nodes[node].rest_scale()),
                 rig.dimensions);
    return !is_the_body_on(0) || !(is_squashed || is_the_body_on(run_.timeline.size() - 1));
  }

  /// A sprite that is squashed about the ground is planted. What lifts is the transparent margin below.
  bool moves_only_a_margin(const Slip& slip, ScaleSource cause) {
    const Figure& figure = *slip.anchor->of->figure;
    const double margin = figure.ground_level - figure.floor_level;
    const Vec3 pivot = pivot_of(run_.facts, worst_frame_.pose(), cause);
    return cause.type != ScaleSource::Type::morph && std::abs(slip.worst.offset) <= margin &&
           is_on_floor(run_.facts, figure.nodes.front(), pivot);
  }

  /// Whether the figure is deeper in the floor, at rest scale, than keys that answer this scale would take
  /// it.
  bool lies_sunk(Anchor& anchor, ScaleSource cause) {
    if (cause.type != ScaleSource::Type::node) return false;
    const Rig& rig = run_.rig;
    const Vec3 share = share_of_rest(worst_frame_.pose().values.nodes[cause.index].scale,
                                     rig.nodes[cause.index].rest_scale());
    const Figure& figure = *anchor.of->figure;
    Snapshot& rest = worst_frame_.at_rest_scale();
    double level = glm::dot(anchor.place(worst_frame_, rest), rig.up);
    // Keys that lower the colliders too have placed the body, and not sunk it.
    if (figure.stands_on_collider) {
      level +=
          std::max(0.0, figure.collider_level - collider_bottom(rig, rest.pose(), figure.collider_nodes));
    }
    return floor_band(figure).low - level >
           (touching_share + largest_size(share - 1.0, rig.dimensions)) * anchor.height;
  }

  /// Whether what a source scales is the lowest of its figure, at rest scale. A blade that grows is not,
  /// and nor is one bone of a skin.
  bool scales_the_feet(const Figure& figure, ScaleSource source) {
    const Rig& rig = run_.rig;
    const NodeId top = scaled_node(run_.facts, source);
    PartList scaled = figure.parts;
    std::erase_if(scaled, [&](std::uint32_t part) {
      return !rig.parts[part].joints.empty() || !is_within(rig, rig.parts[part].node, top);
    });
    Snapshot& rest = worst_frame_.at_rest_scale();
    const Box box = rest.bounds(scaled);
    return !box.empty() &&
           box.bottom(rig.up) - rest.bounds(figure.parts).bottom(rig.up) <= touching_share * figure.height;
  }

  /// A kicking leg or a swelling tail may well cross the floor, and its pivot does not belong there.
  void excuse_if_no_footing(const Slip& slip, Finding& finding) {
    Anchor& anchor = *slip.anchor;
    if (anchor.of == nullptr) return;
    const bool touches = anchor.of->figure->stands_on_collider
                             ? finding.value > scene_rules(run_.rig)->limb_share * anchor.height &&
                                   scales_the_feet(*anchor.of->figure, finding.cause_id)
                             : is_on_floor(run_.facts, anchor.of->figure->nodes.front(),
                                           anchor.place(worst_frame_, worst_frame_.at_rest_scale()));
    // A lowest vertex that is only near the floor may be a wing, so it is a foot only under the body's scale.
    const double least_share = std::max(limits_.at("inferred_share"), touches ? 0 : body_share);
    if (least_share == 0 ||
        share_scaled_by(run_, worst_frame_, *anchor.of->figure, finding.cause_id) >= least_share) {
      return;
    }
    mitigate(finding, no_fault);
    set_remedies(finding, run_.rig, {{Remedy::Kind::mark_contact, finding.cause}});
  }

  void add_to_finding(const Slip& slip) {
    const Anchor& anchor = *slip.anchor;
    const double limit = limit_of(anchor, limits_);
    worst_frame_.seek(slip.worst_index);
    const SlipCause cause = find_slip_cause(run_, worst_frame_, slip, limit);
    if (is_left_out(slip, cause)) return;
    const auto [entry, is_new] = by_cause_.try_emplace({cause.source, anchor.kind});
    Finding& finding = entry->second;
    if (is_new) {
      finding = anchor_finding(run_, worst_frame_, slip, cause, limit);
      excuse_if_no_footing(slip, finding);
    }
    finding.frames.push_back(slip.frames);
    if (anchor.point.node == no_id || anchor.point.node == finding.node_id) return;
    const std::string& name = run_.rig.nodes[anchor.point.node].name;
    if (std::ranges::count(finding.affected, name) == 0) finding.affected.push_back(name);
  }

  const ClipRun& run_;
  const Limits& limits_;
  std::vector<std::unique_ptr<Anchor>> anchors_;
  std::vector<std::vector<Slip>> slips_;  // by anchor
  Pops pops_;
  Frame worst_frame_;
  std::vector<double>& offsets_;
  bool any_contact_ = false;
  std::map<std::pair<ScaleSource, Anchor::Kind>, Finding> by_cause_;
};

constexpr std::array anchor_limits{
    Limit{"declared", declared_contact_share,
          "share of the figure's height by which a declared or marked contact may move"},
    Limit{"inferred", 0.02, "share of the figure's height by which its lowest vertex may leave the floor"},
    Limit{
        "inferred_share", 0,
        "share of the figure's area that a scale must reach for an inferred contact to be more than a note"},
    Limit{"deformer", 1e-6, "share of the figure's height by which a deformer may move its own contact"},
};

/// At the tightest limit of the clip's contacts.
std::vector<LimitLine> offset_lines(const ClipRun& run, const Limits& limits) {
  double limit = HUGE_VAL;
  for (const std::unique_ptr<Anchor>& anchor : find_anchors(run)) {
    limit = std::min(limit, limit_of(*anchor, limits));
  }
  if (std::isinf(limit)) return {};
  return {{limit, "limit ±" + rounded(limit)}, {-limit}};
}

/// The worst offset that scale gives a contact; negative where it sinks.
constexpr std::array anchor_curves{
    CheckCurve{.name = "anchor_offset", .label = "anchor offset", .unit = "length", .lines = offset_lines}};

Gauge offset_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  // All are kept, since the lowest vertex asks the declared contacts whether they hold.
  const auto anchors = std::make_shared<std::vector<std::unique_ptr<Anchor>>>(find_anchors(run));

  for (const std::unique_ptr<Anchor>& each : *anchors) {
    if (!is_subject_of(*each, finding)) continue;
    return {"Offset of " + each->name, [anchor = std::shared_ptr<Anchor>(anchors, each.get())](Frame& frame) {
              return anchor->holds_on(frame) ? std::abs(anchor->gap(frame).offset) : 0;
            }};
  }
  return {};
}

constexpr FindingKind contact_kind(std::string_view name, std::string_view meaning) {
  return {.name = name,
          .meaning = meaning,
          .curve = "anchor_offset",
          .highlight = Highlight::nothing,
          .gauge = offset_gauge,
          .repair = RepairKind::pivot};
}

}  // namespace

extern const Check anchor_displacement_check{
    .id = "anchor-displacement",
    .summary = "A squash about the wrong pivot moves the point that should stay planted.",
    .what =
        "How far scale moves a contact. A `floor` contact must keep the floor's height, and may slide or "
        "roll; a `pinned` one must stay where it is; a deformer must not move its own. A shape key that "
        "squashes the figure counts as scale.\n"
        "Declare contacts in riglint.toml, or with a node named CONTACT_* (floor) or PIN_* (pinned). "
        "Moving one is an error. A contact declared with frames must hold whatever moves it.\n"
        "Where none touches, one is `inferred` wherever a figure's lowest vertex, at rest scale, comes to "
        "the floor and stays or turns back. That finding is a warning. A figure within 10% of the floor at "
        "rest stands on it, and shadows are left out.\n"
        "In a Godot or Unity scene the floor is where a collider stands. A contact is inferred only where "
        "gravity pulls a body, its picture ends at the bottom of its colliders, and the clip does not play "
        "in the air, as its name tells. In Unity, scale on a collider lets the body fall, or pushes it up.",
    .why =
        "A ball squashed to 0.7 about its centre floats by 0.15 of its height on the very frame that should "
        "sell its weight. Stretched, it sinks into the floor.",
    .fix =
        "Move the pivot to the contact: the ball's underside, the point between the feet, the rope's hook. "
        "Where the cause is a hip or another joint that turns, key its position to make up for the scale "
        "instead.",
    .limits = anchor_limits,
    .kinds = {contact_kind("deformer", "a deformer moves its own contact"),
              contact_kind("pinned", "a pinned contact leaves its place"),
              contact_kind("floor", "a declared contact leaves the floor's height"),
              contact_kind("inferred",
                           "the lowest vertex leaves the floor, where no declared contact touches")},
    .curves = anchor_curves,
    .checks_rest_pose = true,
    .judges_apart = true,
    .start = start_check<AnchorDisplacement>};

}  // namespace riglint
