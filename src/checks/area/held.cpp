#include "checks/area/held.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/body_share.hpp"
#include "measure/displacement.hpp"
#include "measure/find_cause.hpp"
#include "measure/scale_sources.hpp"
#include "measure/scene_rules.hpp"
#include "measure/size_ratio.hpp"
#include "measure/travel.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A ratio of areas is true to 0.5%, and a clip at exactly ten times its size must count as that.
constexpr double measuring_error = 1.005;
/// A scale this near another, as a share, was keyed to match it.
constexpr double matching_share = 0.02;

/// The least and the most that some keys give each axis, signs aside.
struct ScaleRange {
  Vec3 least{HUGE_VAL};
  Vec3 most{-HUGE_VAL};

  void add(const Track& track) {
    for (std::size_t i = 0; i < track.curve.values.size(); ++i) {
      const auto axis = static_cast<int>(track.first_component + i % track.curve.width);
      least[axis] = std::min(least[axis], std::abs(track.curve.values[i]));
      most[axis] = std::max(most[axis], std::abs(track.curve.values[i]));
    }
  }

  /// On every axis that has keys.
  [[nodiscard]] bool reaches(const Vec3& scale) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double size = std::abs(scale[axis]);
      if (least[axis] > most[axis]) continue;
      if (size * (1 + matching_share) < least[axis] || size * (1 - matching_share) > most[axis]) return false;
    }
    return true;
  }
};

ScaleRange range_in(const Clip& clip, NodeId node) {
  ScaleRange range;
  for (const Track& track : clip.tracks) {
    if (track.property == Property::scale && track.target == node) range.add(track);
  }
  return range;
}

/// Whether one track takes a node through both of these scales, which makes each a state that is meant.
bool joins_scales(const RigFacts& facts, NodeId node, const Vec3& a, const Vec3& b) {
  return std::ranges::any_of(facts.scale_tracks(node), [&](const Track* track) {
    ScaleRange range;
    range.add(*track);
    return range.reaches(a) && range.reaches(b);
  });
}

/// A scene's keys are typed, and no export resizes them. So on an object placed at 1, one steady value is
/// meant.
bool is_a_chosen_size(const ClipRun& run, NodeId node) {
  if (!run.rig.is_engine_scene() || is_off_rest(run.rig.nodes[node].rest_scale(), Vec3{1.0})) return false;
  const ScaleRange keyed = range_in(*run.clip, node);
  return largest(keyed.most - keyed.least) <= matching_share;
}

/// It has no rest size for a clip to differ from.
bool is_saved_hidden(const Rig& rig, ScaleSource source) {
  return rig.is_engine_scene() && source.type == ScaleSource::Type::node &&
         smallest_size(rig.nodes[source.index].rest.scale, rig.dimensions) <= hiding_scale;
}

}  // namespace

/// Held small, it is a state, such as a light that is off, and is only worth a word at the size of a slip in
/// units.
bool HeldSize::is_off_size(double length_ratio) const {
  return length_ratio > warn_ratio_ * measuring_error ||
         (length_ratio > 0 && length_ratio * error_ratio_ <= measuring_error);
}

bool HeldSize::is_off_size(Frame& frame, NodeId node) const {
  const Vec3 share = share_of_rest(column_lengths(frame.unsmeared().pose().drawn(node).linear),
                                   column_lengths(frame.at_rest_scale().pose().drawn(node).linear));
  return is_off_size(largest_size(share, run_.rig.dimensions));
}

/// A silhouette also grows where blades or wings come out from behind a body that keeps its size. The
/// body is the node that carries it all, or else most of its area.
bool HeldSize::is_body_off_size(Frame& frame, const Figure& figure) const {
  const NodeId top = common_ancestor(run_.facts, figure);
  if (top != no_id && is_off_size(frame, top)) return true;
  std::vector<bool> is_off(run_.rig.nodes.size());
  for (const NodeId node : figure.nodes) is_off[node] = is_off_size(frame, node);
  return share_of_area(frame, figure, is_off) >= body_share;
}

/// From the nodes alone, which spares nearly every clip a silhouette.
bool HeldSize::may_be_off_size(Frame& frame, const ScaledFigure& scaled) const {
  if (scaled.sources.back().type == ScaleSource::Type::morph) return true;
  return std::ranges::any_of(scaled.figure->nodes, [&](NodeId node) { return is_off_size(frame, node); });
}

void HeldSize::observe(Frame& frame) {
  if (!frame.is_scaled()) return suspects_.clear();
  if (frame.index() == 0) {
    for (const ScaledFigure& scaled : run_.scaled_figures()) {
      if (may_be_off_size(frame, scaled)) suspects_.push_back({&scaled, 1, 0});
    }
  }
  for (Suspect& suspect : suspects_) {
    const Figure& figure = *suspect.scaled->figure;
    const double ratio =
        frame.unsmeared().bounds(figure.parts).empty() ? 1 : std::sqrt(size_ratio(frame, figure));
    if (frame.index() == 0 || (suspect.length_ratio > 1 ? ratio * measuring_error < suspect.length_ratio
                                                        : ratio > suspect.length_ratio)) {
      const bool has_crossed = frame.index() > 0 && (ratio > 1) != (suspect.length_ratio > 1);
      suspect = {suspect.scaled, has_crossed ? 1 : ratio, frame.index()};
    }
  }
  std::erase_if(suspects_, [&](const Suspect& suspect) { return !is_off_size(suspect.length_ratio); });
}

/// Whether some clip takes the node from its rest size to this one, which makes it a state that is meant.
bool HeldSize::is_grown_into(NodeId node, double length_ratio) const {
  const auto grows = [&](const Track* track) {
    const Curve& curve = track->curve;
    const double rest = std::abs(run_.rig.nodes[node].rest_scale()[static_cast<int>(track->first_component)]);
    const double first = std::abs(curve.values.front());
    const double last = std::abs(curve.values[curve.values.size() - curve.width]);
    return first <= warn_ratio_ * rest && last > warn_ratio_ * rest &&
           last * warn_ratio_ >= length_ratio * rest;
  };
  return std::ranges::any_of(run_.facts.scale_tracks(node), grows);
}

/// Whether its rest scale may be only a moment of some clip, at which the editor's playhead stood.
bool HeldSize::may_be_saved_in_a_clip(NodeId node) const {
  const SceneRules* rules = scene_rules(run_.rig);
  const Node& saved = run_.rig.nodes[node];
  return rules != nullptr && rules->saves_playhead && !saved.has_reset_scale &&
         joins_scales(run_.facts, node, saved.rest.scale, saved.rest.scale);
}

Finding HeldSize::describe(const Suspect& suspect) const {
  const Figure& figure = *suspect.scaled->figure;
  const bool is_large = suspect.length_ratio > 1;
  Frame frame(run_);
  frame.seek(suspect.index);
  const ViewAreas rest = frame.at_rest_scale().areas(figure.parts);
  Snapshot trial = run_.snapshot();
  const ScaleSource cause = find_cause(run_, suspect.scaled->sources, [&](const FrozenScales& held) {
    trial.take(frame.time_s(), held);
    const double ratio = size_ratio(trial.areas(figure.parts), rest);
    return std::isnormal(ratio) ? std::log(ratio) * (is_large ? 1 : -1) : 0;
  });

  Finding finding = new_finding(run_, "held", cause, scaled_node(run_.facts, cause));
  finding.subject.part = figure.parts.front();
  // A scene has one set of units.
  const bool is_error = suspect.length_ratio * measuring_error >= error_ratio_ && !run_.rig.is_engine_scene();
  finding.severity = is_error ? Severity::error : Severity::warning;
  if (!is_large) mitigate(finding, no_fault);
  finding.frames = {{run_.timeline.frame(0), run_.timeline.frame(run_.timeline.size() - 1)}};
  finding.worst_frame = frame.number();
  finding.value = suspect.length_ratio;
  finding.limit = !is_large ? 1 / error_ratio_ : is_error ? error_ratio_ : warn_ratio_;
  finding.unit = "ratio";
  finding.displacement = displacement(frame.unsmeared(), frame.at_rest_scale(), figure).share_of_height;
  const bool is_node = cause.type == ScaleSource::Type::node;
  finding.headline = fmt::format("{} holds {} at {} times its size throughout", cause_text(finding),
                                 figure.is_scenery ? run_.rig.parts[figure.parts.front()].name : "the figure",
                                 rounded(finding.value));
  if (is_node) {
    finding.add(Detail::Kind::scale, vector_text(run_.rig, frame.pose().values.nodes[cause.index].scale));
  }
  if (is_error) finding.add(Detail::Kind::remark, "that looks like a mistake of units");
  // Where the size may well be meant, only a mistake of units is still worth a word.
  const Severity one_lower = is_error ? Severity::warning : Severity::note;
  if (figure.is_scenery) mitigate(finding, {one_lower, "it is scenery"});
  if (cause.type != ScaleSource::Type::morph && !is_body_off_size(frame, figure)) {
    mitigate(finding, {one_lower, "only a part grows, and the body keeps its size"});
  }
  if (is_node && is_large && is_grown_into(cause.index, finding.value)) {
    mitigate(finding, {one_lower, "another clip grows it to that size"});
  }
  if (is_node && is_a_chosen_size(run_, cause.index)) {
    mitigate(finding, {Severity::note, "it is keyed to stay at that size, as a highlight or a power-up is"});
  }
  if (is_node && may_be_saved_in_a_clip(cause.index)) {
    mitigate(finding, {Severity::note, "the scene may have been saved in the middle of an animation"});
  }
  // An effect may wait at a hundredth of its size, and be shown whole.
  if (figure.tallest_other >= finding.value * figure.height) {
    mitigate(finding, {Severity::warning, "at that size it fits the rest of the rig"});
  }
  std::vector<Remedy> remedies{{Remedy::Kind::reset_scale, finding.cause}};
  if (!is_error) remedies.push_back({Remedy::Kind::waive, finding.cause});
  set_remedies(finding, run_.rig, std::move(remedies));
  return finding;
}

std::optional<Finding> HeldSize::placed_at_another_size(const ScaledFigure& scaled, NodeId node) const {
  const Rig& rig = run_.rig;
  const Vec3& placed = rig.nodes[node].rest_scale();
  const Vec3 share = share_of_rest(Vec3{1.0}, placed);
  const double most = largest_size(share, rig.dimensions);
  const double least = smallest_size(share, rig.dimensions);
  const double ratio = most * least >= 1 ? most : least;
  if (std::max(ratio, 1 / ratio) <= placed_ratio_ || is_popping(1 / most) ||
      range_in(*run_.clip, node).reaches(placed)) {
    return std::nullopt;
  }
  Frame frame(run_);
  const auto is_one_on = [&](std::size_t index) {
    frame.seek(index);
    return largest_size(glm::abs(frame.pose().values.nodes[node].scale) - 1.0, rig.dimensions) <=
           matching_share;
  };
  if (!is_one_on(0) && !is_one_on(run_.timeline.size() - 1)) return std::nullopt;

  const Figure& figure = *scaled.figure;
  Finding finding = new_finding(run_, "held", {ScaleSource::Type::node, node}, node);
  finding.subject = {.part = figure.parts.front(), .node = node};
  finding.severity = Severity::warning;
  finding.frames = {{run_.timeline.frame(0), run_.timeline.frame(run_.timeline.size() - 1)}};
  finding.worst_frame = frame.number();
  finding.value = ratio;
  finding.limit = ratio > 1 ? placed_ratio_ : 1 / placed_ratio_;
  finding.unit = "ratio";
  finding.displacement = displacement(frame.unsmeared(), frame.at_rest_scale(), figure).share_of_height;
  finding.headline = fmt::format("{} pops to {} times its size", finding.cause, rounded(ratio));
  finding.add(Detail::Kind::reason,
              fmt::format("it is placed at a scale of {}, and keyed about 1", vector_text(rig, placed)));
  if (figure.is_scenery) mitigate(finding, {Severity::note, "it is scenery"});
  if (share_of_area(frame, figure, nodes_within(rig, node)) < body_share) {
    mitigate(finding, {Severity::note, "that is only a part, and the body keeps its size"});
  }
  if (joins_scales(run_.facts, node, placed, Vec3{1.0})) {
    mitigate(finding, {Severity::note, "another clip takes it to that size"});
  }
  if (may_be_saved_in_a_clip(node)) {
    mitigate(finding, {Severity::note, "the scene may have been saved in the middle of an animation"});
  }
  mitigate(finding, by_sight(finding.displacement));
  // An instance that is resized brings the fault to keys that were sound.
  point_at(finding, finding.cause_place);
  set_remedies(finding, rig,
               {{Remedy::Kind::size_a_parent, finding.cause},
                {Remedy::Kind::reset_scale, finding.cause},
                {Remedy::Kind::waive, finding.cause}});
  return finding;
}

std::vector<Finding> HeldSize::findings() const {
  std::vector<Finding> found;
  std::set<ScaleSource> placed;
  if (run_.rig.is_engine_scene()) {
    for (const ScaledFigure& scaled : run_.scaled_figures()) {
      for (const ScaleSource source : scaled.sources) {
        if (source.type != ScaleSource::Type::node) continue;
        if (std::optional<Finding> finding = placed_at_another_size(scaled, source.index)) {
          found.push_back(std::move(*finding));
          placed.insert(source);
        }
      }
    }
  }
  for (const Suspect& suspect : suspects_) {
    Finding finding = describe(suspect);
    if (!placed.contains(finding.cause_id)) found.push_back(std::move(finding));
  }
  std::erase_if(found, [&](const Finding& finding) { return is_saved_hidden(run_.rig, finding.cause_id); });
  return found;
}

Gauge held_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  if (const NodeId node = finding.subject.node; node != no_id) {
    return {"Scale over placed", [&run, node, grows = finding.value > 1](Frame& frame) {
              const Vec3 share =
                  share_of_rest(frame.pose().values.nodes[node].scale, run.rig.nodes[node].rest_scale());
              return grows ? largest_size(share, run.rig.dimensions)
                           : smallest_size(share, run.rig.dimensions);
            }};
  }
  const ScaledFigure* scaled = subject_figure(run, finding);
  if (scaled == nullptr) return {};
  return {"Length over rest",
          [scaled](Frame& frame) { return std::sqrt(size_ratio(frame, *scaled->figure)); }};
}

}  // namespace riglint
