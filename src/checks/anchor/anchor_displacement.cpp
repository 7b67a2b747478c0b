#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "checks/anchor/anchor_finding.hpp"
#include "checks/check.hpp"
#include "checks/remedy_words.hpp"
#include "measure/find_cause.hpp"
#include "simulate/coverage.hpp"
#include "simulate/deformers.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The share of a figure's area that a node source or a constraint scales.
double share_scaled_by(const Rig& rig, ScaleSource source, Snapshot& snapshot) {
  std::vector<double> shares;
  measure_coverage(snapshot.mesh(), snapshot.areas(), rig.nodes.size(), shares);
  std::vector<bool> is_under(rig.nodes.size());
  is_under[scaled_node(rig, source)] = true;
  if (source.type == ScaleSource::Type::constraint) {
    for (const NodeId node : rig.constraints[source.index].nodes) is_under[node] = true;
  }
  mark_descendants(rig, is_under);
  double under = 0;
  double all = 0;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    under += is_under[id] ? shares[id] : 0;
    all += shares[id];
  }
  return all > 0 ? under / all : 1;
}

bool copies_scale(const Rig& rig, ScaleSource source, NodeId from) {
  if (source.type != ScaleSource::Type::constraint) return false;
  const auto* copy = std::get_if<TransformConstraint>(&rig.constraints[source.index].rule);
  return copy != nullptr && is_within(rig, copy->source, from);
}

void excuse(const Rig& rig, Finding& finding) {
  finding.severity = Severity::note;
  finding.quiet = true;
  set_remedies(finding, rig, {{Remedy::Kind::mark_contact, finding.cause}});
}

class AnchorDisplacement final : public ClipCheck {
 public:
  AnchorDisplacement(ClipRun& run, const Limits& limits)
      : run_(run),
        limits_(limits),
        anchors_(Anchor::all_in(run)),
        open_(anchors_.size(), no_id),
        shown_(run),
        rest_(run) {
    run.curves["anchor_offset"].assign(run.timeline.size(), 0);
  }

  void observe(Frame& frame) override {
    if (run_.scale_sources().empty()) return;
    if (frame.is_scaled()) {
      constexpr double pause_s = 0.25;
      const double time_s = run_.timeline.time_s(frame.index());
      episode_ += time_s - std::exchange(last_scaled_s_, time_s) > pause_s ? 1 : 0;
      watch_for_popping_nodes(frame.pose());
    }
    for (std::size_t i = 0; i < anchors_.size(); ++i) {
      const std::optional<double> offset = anchors_[i].offset(frame);
      any_contact_ |= offset.has_value();
      if (!offset || !std::isfinite(*offset) || !frame.is_scaled()) continue;
      double& worst = run_.curves["anchor_offset"][frame.index()];
      if (std::abs(*offset) > std::abs(worst)) worst = *offset;
      if (std::abs(*offset) > limit_of(anchors_[i])) record(i, frame, *offset);
      if (anchors_[i].kind == Anchor::Kind::inferred) {
        const auto extent = [&](Snapshot& snapshot) {
          const Vec2 span = snapshot.vertical_span(run_.bystanders().apart).value_or(Vec2{0.0});
          return span.y - span.x;
        };
        if (extent(frame.unsmeared()) < 0.1 * extent(frame.at_rest_scale())) {
          pops_.emplace(episode_, whole_rig);
        }
      }
    }
  }

  Outcome finish() override {
    if (anchors_.empty()) {
      return {.skipped_because =
                  "no mesh and no declared contact; lint the mesh's file with --clips-from this one"};
    }
    if (!any_contact_ && !run_.scale_sources().empty()) return {.skipped_because = "no contact"};

    // Worst first, so that the first excursion of each cause is the one described.
    std::ranges::stable_sort(excursions_, {}, [&](const Excursion& excursion) {
      return std::pair<double, std::string_view>(
          -std::round(1e5 * std::abs(excursion.offset) / run_.facts.height()),
          anchors_[excursion.anchor].name);
    });
    std::map<std::pair<ScaleSource, Anchor::Kind>, Finding> by_cause;
    for (const Excursion& excursion : excursions_) {
      const Anchor& anchor = anchors_[excursion.anchor];
      // A rig that spawns or vanishes about its middle has no footing to keep.
      if (anchor.kind == Anchor::Kind::inferred && pops_.contains({excursion.episode, whole_rig})) continue;
      const ScaleSource cause = cause_of(excursion);
      const bool is_guarded =
          cause.type == ScaleSource::Type::deformer && run_.rig.deformers[cause.index].contact;
      if (anchor.kind != Anchor::Kind::deformer && is_guarded && has_own_excursion(cause.index)) continue;
      const auto [entry, is_new] = by_cause.try_emplace({cause, anchor.kind});
      Finding& finding = entry->second;
      if (is_new) finding = anchor_finding(run_, anchor, excursion, cause, limit_of(anchor));
      if (is_new && anchor.kind == Anchor::Kind::inferred && !is_footing(excursion, cause)) {
        excuse(run_.rig, finding);
      }
      finding.frames.push_back(excursion.frames);
      if (anchor.point.node == no_id || anchor.point.node == finding.node_id) continue;
      const std::string& name = run_.rig.nodes[anchor.point.node].name;
      if (std::ranges::find(finding.affected, name) == finding.affected.end()) {
        finding.affected.push_back(name);
      }
    }
    Outcome outcome;
    for (auto& [key, finding] : by_cause) {
      // The declared contact's finding has the same fix.
      if (key.second == Anchor::Kind::inferred && by_cause.contains({key.first, Anchor::Kind::floor})) {
        continue;
      }
      merge_frames(finding.frames);
      outcome.findings.push_back(std::move(finding));
    }
    return outcome;
  }

 private:
  [[nodiscard]] double limit_of(const Anchor& anchor) const {
    return run_.facts.height() * limits_.at(anchor.limit_name());
  }

  [[nodiscard]] bool has_own_excursion(std::uint32_t deformer) const {
    for (std::size_t i = 0; i < anchors_.size(); ++i) {
      if (anchors_[i].deformer == deformer) return open_[i] != no_id;
    }
    return false;
  }

  void record(std::size_t anchor, const Frame& frame, double offset) {
    const Excursion now{anchor, {frame.number(), frame.number()}, frame.index(),
                        offset, anchors_[anchor].began,           episode_};
    if (open_[anchor] == no_id || excursions_[open_[anchor]].frames.last + 1 != frame.number()) {
      open_[anchor] = static_cast<std::uint32_t>(excursions_.size());
      return excursions_.push_back(now);
    }
    Excursion& excursion = excursions_[open_[anchor]];
    const int first = excursion.frames.first;
    if (std::abs(offset) > std::abs(excursion.offset) * (1 + 1e-4)) excursion = now;
    excursion.frames = {first, frame.number()};
  }

  ScaleSource cause_of(const Excursion& excursion) {
    const Rig& rig = run_.rig;
    const Anchor& anchor = anchors_[excursion.anchor];
    if (anchor.kind == Anchor::Kind::deformer) return {ScaleSource::Type::deformer, anchor.deformer};
    shown_.take(excursion.worst_index, run_.smears_and({}));
    rest_.take(excursion.worst_index, run_.rest_scale());
    std::vector<ScaleSource> candidates = run_.scale_sources();
    std::erase_if(candidates, [&](ScaleSource source) {
      return source.type == ScaleSource::Type::node &&
             !is_off_rest(shown_.pose().values.nodes[source.index].scale,
                          rig.nodes[source.index].rest_scale());
    });
    if (candidates.empty()) candidates = run_.scale_sources();
    // Where holding a source makes no difference, prefer one that at least reaches the point.
    std::vector<bool> is_above(rig.nodes.size());
    for (NodeId node = anchor.point.node; node != no_id; node = rig.nodes[node].parent) is_above[node] = true;
    std::stable_partition(candidates.begin(), candidates.end(), [&](ScaleSource source) {
      return source.type == ScaleSource::Type::node && is_above[source.index];
    });
    const auto fault_with = [&](const Held& held) {
      shown_.take(excursion.worst_index, held);
      const double offset = anchor.offset_of(shown_, rest_, excursion.began);
      // A floor offset has a side, so that a part which sinks is not blamed for a rig that floats.
      return anchor.kind == Anchor::Kind::pinned ? std::abs(offset) : excursion.offset < 0 ? -offset : offset;
    };
    const ScaleSource cause = find_cause(run_, candidates, fault_with);
    if (cause.type != ScaleSource::Type::node || is_above[cause.index] ||
        run_.facts.moves_geometry(cause.index)) {
      return cause;
    }
    // A control's own pivot does not matter: a constraint that copies its scale applies it about another.
    std::erase_if(candidates, [&](ScaleSource source) { return !copies_scale(rig, source, cause.index); });
    return candidates.empty() ? cause : find_cause(run_, candidates, fault_with);
  }

  void watch_for_popping_nodes(const Pose& pose) {
    for (const ScaleSource source : run_.scale_sources()) {
      if (source.type != ScaleSource::Type::node) continue;
      const Vec3 share =
          share_of_rest(pose.values.nodes[source.index].scale, run_.rig.nodes[source.index].rest_scale());
      if (smallest_size(share, run_.rig.dimensions) < 0.1) pops_.emplace(episode_, source);
    }
  }

  /// An effect that pops in, or a kicking leg, may well cross the floor, and its pivot does not belong there.
  bool is_footing(const Excursion& excursion, ScaleSource cause) {
    if (pops_.contains({excursion.episode, cause})) return false;
    const double least_share = limits_.at("inferred_share");
    if (least_share == 0 || cause.type == ScaleSource::Type::deformer) return true;
    rest_.take(excursion.worst_index, run_.rest_scale());
    return share_scaled_by(run_.rig, cause, rest_) >= least_share;
  }

  ClipRun& run_;
  const Limits& limits_;
  std::vector<Anchor> anchors_;
  std::vector<Excursion> excursions_;
  std::vector<std::uint32_t> open_;  // each anchor's latest excursion
  bool any_contact_ = false;
  int episode_ = 0;
  double last_scaled_s_ = 0;
  static constexpr ScaleSource whole_rig{};
  std::set<std::pair<int, ScaleSource>> pops_;  // what shrinks below a tenth, by episode
  Snapshot shown_;
  Snapshot rest_;
};

constexpr std::array anchor_limits{
    Limit{"declared", 0.005, "share of the rig's height by which a declared or marked contact may move"},
    Limit{"inferred", 0.02, "share of the rig's height by which its lowest vertex may leave the floor"},
    Limit{"inferred_share", 0,
          "share of the rig's area that a scale must reach for an inferred contact to be more than a note"},
    Limit{"deformer", 1e-6, "share of the rig's height by which a deformer may move its own contact"},
};

/// At the tightest limit of the clip's contacts.
std::vector<LimitLine> offset_lines(const ClipRun& run, const Limits& limits) {
  double limit = HUGE_VAL;
  for (const Anchor& anchor : Anchor::all_in(run)) {
    limit = std::min(limit, run.facts.height() * limits.at(anchor.limit_name()));
  }
  if (std::isinf(limit)) return {};
  return {{limit, "limit ±" + rounded(limit)}, {-limit}};
}

/// The worst offset that scale gives a contact; negative where it sinks.
constexpr std::array anchor_curves{
    CheckCurve{.name = "anchor_offset", .label = "anchor offset", .unit = "length", .lines = offset_lines}};

constexpr FindingKind contact_kind(std::string_view name, std::string_view meaning) {
  return {name, meaning, "anchor_offset", Highlight::nothing};
}

}  // namespace

extern const Check anchor_displacement_check{
    .id = "anchor-displacement",
    .summary = "A squash about the wrong pivot moves the point that should stay planted.",
    .what =
        "How far scale moves a contact. A `floor` contact must keep the floor's height, and may slide or "
        "roll; a `pinned` one must stay where it is; a deformer must not move its own. Declare contacts in "
        "riglint.toml, or with a node named CONTACT_* (floor) or PIN_* (pinned). Where none touches, one is "
        "`inferred` wherever the lowest vertex is on the floor at rest scale, and the finding is a warning. "
        "A clip with no scale off rest has nothing to move a contact.",
    .why =
        "A ball squashed to 0.7 about its centre floats by 0.15 of its height on the very frame that should "
        "sell its weight. Stretched, it sinks into the floor.",
    .fix =
        "Move the pivot to the contact: the ball's underside, the point between the feet, the rope's hook. "
        "Keying the position to make up for it also passes, as long as both curves have the same shape.",
    .limits = anchor_limits,
    .kinds = {contact_kind("deformer", "a deformer moves its own contact"),
              contact_kind("pinned", "a pinned contact leaves its place"),
              contact_kind("floor", "a declared contact leaves the floor's height"),
              contact_kind("inferred",
                           "the lowest vertex leaves the floor, where no declared contact touches")},
    .curves = anchor_curves,
    .start = start_check<AnchorDisplacement>};

}  // namespace riglint
