#include "checks/area/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/another_pose.hpp"
#include "measure/displacement.hpp"
#include "measure/find_cause.hpp"
#include "measure/loops.hpp"
#include "measure/scale_sources.hpp"
#include "measure/scene_rules.hpp"
#include "measure/size_ratio.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A clip swings through its last value if it has been there and back this often...
constexpr int least_swings = 2;
/// ...to within this share of the way between its first and last values, since beats are keyed by eye.
constexpr double swing_slack = 0.2;
/// No scale creeps by this factor in one move.
constexpr double least_meant_factor = 1.25;
/// An ease may pass its goal, or wind up, by this share of the way.
constexpr double ease_slack = 0.3;

/// What a source is set to, as up to three numbers.
Vec3 setting_of(const RigFacts& facts, const Pose& pose, ScaleSource source) {
  if (source.type == ScaleSource::Type::morph) return {pose.values.parameters[source.index], 0, 0};
  if (source.type == ScaleSource::Type::deformer) return {pose.deformers[source.index].amount, 0, 0};
  return pose.values.nodes[scaled_node(facts, source)].scale;
}

/// How often a path reaches its last value, and then its first again. It may pass either between two frames.
int count_swings(const std::vector<Vec3>& path) {
  const double slack = swing_slack * glm::distance(path.front(), path.back());
  int arrivals = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec3& goal = arrivals % 2 == 0 ? path.back() : path.front();
    const Vec3 step = path[i] - path[i - 1];
    const double along = step == Vec3{0.0} ? 0 : glm::dot(goal - path[i - 1], step) / glm::dot(step, step);
    if (glm::distance(path[i - 1] + std::clamp(along, 0.0, 1.0) * step, goal) < slack) ++arrivals;
  }
  return arrivals / 2;
}

struct Drift {
  const Figure* figure;
  double first_ratio;
  Finding finding;
};

class DriftFinder {
 public:
  DriftFinder(const ClipRun& run, double limit)
      : run_(run),
        limit_(limit),
        must_close_(is_known_loop(*run.clip)),
        first_(run),
        last_(run),
        trial_(run.snapshot()) {
    first_.seek(0);
    last_.seek(run.timeline.size() - 1);
  }

  std::vector<Finding> find() {
    // A clip that is meant to repeat pops whichever of its ends is off rest.
    if (!last_.is_scaled() && !(must_close_ && first_.is_scaled())) return {};
    std::vector<Drift> drifts;
    for (const ScaledFigure& scaled : run_.scaled_figures()) {
      if (std::optional<Drift> drift = drift_of(scaled)) drifts.push_back(std::move(*drift));
    }
    find_starts(drifts);
    std::vector<Finding> findings;
    findings.reserve(drifts.size());
    for (Drift& drift : drifts) findings.push_back(std::move(drift.finding));
    return findings;
  }

  Gauge gauge(const ScaledFigure& scaled) {
    std::vector<ScaleSource> passing = scaled.sources;
    std::erase_if(passing, [&](ScaleSource source) { return !is_passing(source); });
    const auto ratio_on = [figure = scaled.figure, held = run_.rest_scale_but(passing),
                           rest = std::make_shared<Snapshot>(run_.snapshot())](Frame& frame) {
      rest->take(frame.time_s(), held);
      return size_ratio(frame.unsmeared().areas(figure->parts), rest->areas(figure->parts));
    };
    return {"Area over first frame's",
            [ratio_on, first = ratio_on(first_)](Frame& frame) { return ratio_on(frame) / first; }};
  }

 private:
  /// A prop that is put away by scale has not drifted, and a stretch that follows motion ends when that does.
  [[nodiscard]] bool comes_or_goes(ScaleSource source) const {
    if (source.type == ScaleSource::Type::deformer) return run_.rig.deformers[source.index].follows_motion();
    if (source.type != ScaleSource::Type::node) return false;
    const double at_first = share_left(run_.facts, first_.pose(), source.index);
    const double at_last = share_left(run_.facts, last_.pose(), source.index);
    // Full size is the largest that it has, since a file may well be exported in the middle of a spawn.
    return is_popping(std::min(at_first, at_last), std::max({1.0, at_first, at_last}));
  }

  [[nodiscard]] bool ends_as_it_began(ScaleSource source) const {
    return source.type == ScaleSource::Type::node &&
           !is_off_rest(last_.pose().values.nodes[source.index].scale,
                        first_.pose().values.nodes[source.index].scale);
  }

  /// A wing that ends on a downbeat has not crept there. A declared loop jumps back from it all the same.
  bool swings(ScaleSource source) {
    if (must_close_ || ends_as_it_began(source)) return false;
    if (paths_.empty()) {
      Pose pose;
      for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
        run_.player.pose(run_.timeline.time_s(index), run_.as_played(), pose);
        for (const ScaleSource each : run_.scale_sources()) {
          if (!ends_as_it_began(each)) paths_[each].push_back(setting_of(run_.facts, pose, each));
        }
      }
    }
    return count_swings(paths_.at(source)) >= least_swings;
  }

  bool is_passing(ScaleSource source) { return comes_or_goes(source) || swings(source); }

  /// Whether the whole figure is off, or small every way. A pancake has little area too, and is all there.
  static bool is_gone(Frame& end, const Figure& figure) {
    const Box box = end.unsmeared().bounds(figure.parts);
    const double length_ratio = box.size() / end.at_rest_scale().bounds(figure.parts).size();
    return box.empty() || is_popping(std::max(size_ratio(end, figure), length_ratio * length_ratio));
  }

  ViewAreas areas_with(const Frame& frame, const FrozenScales& held, const Figure& figure) {
    trial_.take(frame.time_s(), held);
    return trial_.areas(figure.parts);
  }

  [[nodiscard]] bool loops() const { return is_loop(run_); }

  std::optional<Drift> drift_of(const ScaledFigure& scaled) {
    const Figure& figure = *scaled.figure;
    std::vector<ScaleSource> passing;
    std::vector<ScaleSource> steady;
    for (const ScaleSource source : scaled.sources) {
      (is_passing(source) ? passing : steady).push_back(source);
    }
    if (std::ranges::all_of(steady, [&](ScaleSource source) { return ends_as_it_began(source); })) {
      return std::nullopt;
    }
    if (is_gone(first_, figure) || is_gone(last_, figure)) return std::nullopt;
    // What only passes is measured as it plays, on both sides of the ratio.
    const auto rest_areas = [&](Frame& end) {
      return passing.empty() ? end.at_rest_scale().areas(figure.parts)
                             : areas_with(end, run_.rest_scale_but(passing), figure);
    };
    const ViewAreas first_rest = rest_areas(first_);
    const ViewAreas last_rest = rest_areas(last_);
    const double first_ratio = size_ratio(first_.unsmeared().areas(figure.parts), first_rest);
    const double last_ratio = size_ratio(last_.unsmeared().areas(figure.parts), last_rest);
    const double change = last_ratio / first_ratio;
    // From 0.64 to 1.44 is farther by difference, and the way back is farther by factor.
    const bool recovers = std::abs(last_ratio - 1) <= std::abs(first_ratio - 1) &&
                          std::abs(std::log(last_ratio)) <= std::abs(std::log(first_ratio));
    if (!std::isnormal(change) || std::abs(change - 1) <= limit_ || (recovers && !must_close_)) {
      return std::nullopt;
    }

    const ScaleSource cause = find_cause(run_, steady, [&](const FrozenScales& held) {
      const double ratio = size_ratio(areas_with(last_, held, figure), last_rest) /
                           size_ratio(areas_with(first_, held, figure), first_rest);
      return std::isnormal(ratio) ? std::log(ratio) * (change > 1 ? 1 : -1) : 0;
    });
    Finding finding = describe(cause, change, loops() && !recovers ? Severity::error : Severity::warning);
    finding.subject.part = figure.parts.front();
    if (!figure.is_alone) finding.measure_version = by_figure_measure;
    finding.displacement = size_jump(steady, figure);
    if (figure.is_scenery) mitigate(finding, {Severity::note, "it is scenery"});
    if (!loops() && is_another_pose(first_.at_rest_scale(), last_.at_rest_scale(), figure, trial_)) {
      mitigate(finding, {Severity::note, "the clip ends in another pose, as a fall or a death does"});
    }
    if (!loops() && run_.rig.is_engine_scene()) excuse_in_scene(cause, finding);
    mitigate(finding, by_sight(finding.displacement));
    return Drift{&figure, first_ratio, std::move(finding)};
  }

  /// Whether a node's scale goes far, and straight from its first value to its last. Such a move is all that
  /// the keys do, so to ease it back would leave nothing.
  [[nodiscard]] bool is_one_move(ScaleSource source) const {
    const auto found = paths_.find(source);
    if (found == paths_.end()) return false;
    const std::vector<Vec3>& path = found->second;
    const Vec3 factor = share_of_rest(path.back(), path.front());
    const int dimensions = run_.rig.dimensions;
    if (std::max(largest_size(factor, dimensions), 1 / smallest_size(factor, dimensions)) <
        least_meant_factor) {
      return false;
    }
    const Vec3 way = path.back() - path.front();
    return std::ranges::all_of(path, [&](const Vec3& scale) {
      const double along = std::clamp(glm::dot(scale - path.front(), way) / glm::dot(way, way), 0.0, 1.0);
      return glm::distance(scale, path.front() + along * way) <= ease_slack * glm::length(way);
    });
  }

  /// A scene's clips are often one move each, and its deaths are often scale alone.
  void excuse_in_scene(ScaleSource cause, Finding& finding) const {
    if (cause.type != ScaleSource::Type::node) return;
    const Rig& rig = run_.rig;
    const Vec3& last = last_.pose().values.nodes[cause.index].scale;
    if (is_named_a_death(*run_.clip) ||
        is_popping(smallest_size(share_of_rest(last, rig.nodes[cause.index].rest_scale()), rig.dimensions))) {
      mitigate(finding, {Severity::note, "that is how the figure goes"});
    }
    if (is_one_move(cause)) {
      mitigate(finding, {Severity::note, "it plays once, and is one move to that size"});
    }
    const auto starts_there = [&](const Track* track) {
      Vec3 first = last;
      evaluate(track->curve, 0, {&first.x + track->first_component, track->curve.width});
      return largest_size(share_of_rest(first, last) - 1.0, rig.dimensions) <= limit_ / 2 &&
             is_off_rest(first, rig.nodes[cause.index].rest_scale()) &&
             std::cmp_greater_equal(track->curve.width, rig.dimensions);
    };
    if (std::ranges::any_of(run_.facts.scale_tracks(cause.index), starts_there)) {
      mitigate(finding, {Severity::note, "another clip starts at that scale"});
    }
  }

  /// How far the last frame is from itself with the first frame's scale. A deformer or a constraint can only
  /// be switched off, so for those it is the first frame that may show the difference.
  double size_jump(const std::vector<ScaleSource>& sources, const Figure& figure) {
    const auto with_values_of = [&](Frame& end, const Frame& other) {
      trial_.take(end.time_s(), FrozenScales::as_in(other.pose().values, sources));
      return displacement(end.played(), trial_, figure).share_of_height;
    };
    const double at_last = with_values_of(last_, first_);
    return at_last < least_plain_displacement ? std::max(at_last, with_values_of(first_, last_)) : at_last;
  }

  Finding describe(ScaleSource cause, double change, Severity severity) {
    Finding finding = new_finding(run_, "drift", cause, scaled_node(run_.facts, cause));
    finding.severity = severity;
    finding.value = change;
    finding.limit = change > 1 ? 1 + limit_ : 1 - limit_;
    finding.unit = "ratio";
    finding.worst_frame = last_.number();
    finding.frames = {{last_.number(), last_.number()}};
    finding.headline = fmt::format("{} leaves the silhouette {}% {} than it began", cause_text(finding),
                                   rounded(100 * std::abs(change - 1)), change > 1 ? "larger" : "smaller");
    if (cause.type == ScaleSource::Type::node) {
      const auto scale_on = [&](const Frame& end) {
        return vector_text(run_.rig, end.pose().values.nodes[cause.index].scale);
      };
      finding.add(Detail::Kind::change, fmt::format("from {} to {}", scale_on(first_), scale_on(last_)));
    }
    if (loops()) finding.add(Detail::Kind::consequence, "the loop pops when it repeats");
    std::vector<Remedy> remedies{{Remedy::Kind::close_loop, finding.cause}};
    if (severity != Severity::error) remedies.push_back({Remedy::Kind::waive, finding.cause});
    set_remedies(finding, run_.rig, std::move(remedies));
    return finding;
  }

  /// Walks back from the end, for as long as each figure is still past the limit.
  void find_starts(std::vector<Drift>& drifts) {
    bool any_open = !drifts.empty();
    for (std::size_t index = last_.index(); any_open && index-- > 1;) {
      last_.seek(index);
      any_open = false;
      for (Drift& drift : drifts) {
        int& start = drift.finding.frames.front().first;
        if (start != last_.number() + 1 ||
            std::abs(size_ratio(last_, *drift.figure) / drift.first_ratio - 1) <= limit_) {
          continue;
        }
        start = last_.number();
        any_open = true;
      }
    }
  }

  const ClipRun& run_;
  double limit_;
  bool must_close_;
  Frame first_;
  Frame last_;
  Snapshot trial_;
  std::map<ScaleSource, std::vector<Vec3>> paths_;  // by frame, of each source whose ends differ
};

}  // namespace

std::vector<Finding> find_drift(const ClipRun& run, double limit) {
  if (run.timeline.size() == 1 || run.scale_sources().empty()) return {};
  return DriftFinder(run, limit).find();
}

Gauge drift_gauge(const ClipRun& run, const Limits& limits, const Finding& finding) {
  const ScaledFigure* scaled = subject_figure(run, finding);
  return scaled != nullptr ? DriftFinder(run, limits.at("drift")).gauge(*scaled) : Gauge{};
}

}  // namespace riglint
