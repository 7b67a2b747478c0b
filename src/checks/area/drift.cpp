#include "checks/area/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "measure/find_cause.hpp"
#include "measure/frame.hpp"
#include "measure/loops.hpp"
#include "simulate/baked.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Splits the clip's scale sources into nodes that are switched on or off by its ends, and the rest. A
/// stretch that follows motion goes with the first, since it ends when the motion does.
std::pair<std::vector<ScaleSource>, std::vector<ScaleSource>> popping_and_steady(const ClipRun& run,
                                                                                 const Pose& first,
                                                                                 const Pose& last) {
  std::pair<std::vector<ScaleSource>, std::vector<ScaleSource>> split;
  for (const ScaleSource source : run.scale_sources()) {
    const auto size_in = [&](const Pose& pose) {
      return smallest_size(
          share_of_rest(pose.values.nodes[source.index].scale, run.rig.nodes[source.index].rest_scale()),
          run.rig.dimensions);
    };
    // Full size is the largest that it has, since a file may well be exported in the middle of a spawn.
    const bool pops = source.type == ScaleSource::Type::node &&
                      std::min(size_in(first), size_in(last)) <
                          popping_share * std::max({1.0, size_in(first), size_in(last)});
    const bool follows_motion =
        source.type == ScaleSource::Type::deformer && run.rig.deformers[source.index].follows_motion();
    (pops || follows_motion ? split.first : split.second).push_back(source);
  }
  return split;
}

}  // namespace

std::optional<Finding> find_drift(ClipRun& run, double limit) {
  const std::size_t last_index = run.timeline.size() - 1;
  if (last_index == 0 || run.scale_sources().empty()) return std::nullopt;
  Frame first(run);
  Frame last(run);
  first.seek(0);
  last.seek(last_index);
  // A clip that is meant to repeat pops whichever of its ends is off rest.
  const bool must_close = is_known_loop(*run.clip);
  if (!(last.is_scaled() || (must_close && first.is_scaled())) ||
      std::min(first.size_ratio(), last.size_ratio()) < popping_share) {
    return std::nullopt;
  }

  // A prop that is put away by scale has not drifted: measure with such parts as they play, on both sides.
  const auto split = popping_and_steady(run, first.pose(), last.pose());
  Snapshot snapshot(run);
  const auto areas_with = [&](std::size_t index, const Held& held) {
    snapshot.take(index, held);
    return snapshot.own_areas();
  };
  const Held rest_scale = run.rest_scale_but(split.first);
  const ViewAreas first_rest =
      split.first.empty() ? first.at_rest_scale().own_areas() : areas_with(0, rest_scale);
  const ViewAreas last_rest =
      split.first.empty() ? last.at_rest_scale().own_areas() : areas_with(last_index, rest_scale);
  const double first_ratio = Frame::size_ratio_of(first.unsmeared().own_areas(), first_rest);
  const double last_ratio = Frame::size_ratio_of(last.unsmeared().own_areas(), last_rest);
  const double change = last_ratio / first_ratio;
  // From 0.64 to 1.44 is farther by difference, and the way back is farther by factor.
  const bool recovers = std::abs(last_ratio - 1) <= std::abs(first_ratio - 1) &&
                        std::abs(std::log(last_ratio)) <= std::abs(std::log(first_ratio));
  if (split.second.empty() || !std::isnormal(change) || std::abs(change - 1) <= limit ||
      (recovers && !must_close)) {
    return std::nullopt;
  }

  const ScaleSource cause = find_cause(run, split.second, [&](const Held& held) {
    const double ratio = Frame::size_ratio_of(areas_with(last_index, held), last_rest) /
                         Frame::size_ratio_of(areas_with(0, held), first_rest);
    return std::isnormal(ratio) ? std::log(ratio) * (change > 1 ? 1 : -1) : 0;
  });
  Finding finding = new_finding(run, "drift", cause, scaled_node(run.rig, cause));
  const bool is_loop = riglint::is_loop(run);
  finding.severity = is_loop && !recovers ? Severity::error : Severity::warning;
  finding.value = change;
  finding.limit = change > 1 ? 1 + limit : 1 - limit;
  finding.unit = "ratio";
  finding.worst_frame = last.number();

  measure_area_curves(run);
  std::size_t since = last_index;
  while (since > 1 && std::abs(run.curves["size_ratio"][since - 1] / first_ratio - 1) > limit) --since;
  finding.frames = {{run.timeline.frame(since), last.number()}};

  std::string how = fmt::format("the {} {}", finding.cause_type, finding.cause);
  if (cause.type == ScaleSource::Type::node) {
    how = fmt::format("the scale of {} goes from {} to {}, and", finding.cause,
                      vector_text(run.rig, first.pose().values.nodes[cause.index].scale),
                      vector_text(run.rig, last.pose().values.nodes[cause.index].scale));
  }
  finding.message =
      fmt::format("{} leaves the silhouette {}% {} than it began{}", how, rounded(100 * std::abs(change - 1)),
                  change > 1 ? "larger" : "smaller", is_loop ? ", so the loop pops when it repeats" : "");
  std::vector<Remedy> remedies{{Remedy::Kind::close_loop, finding.cause}};
  if (finding.severity != Severity::error) remedies.push_back({Remedy::Kind::waive, finding.cause});
  set_remedies(finding, run.rig, std::move(remedies));
  return finding;
}

}  // namespace riglint
