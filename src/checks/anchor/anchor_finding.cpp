#include "checks/anchor/anchor_finding.hpp"

#include <fmt/format.h>

#include <cmath>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "measure/find_cause.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The way from a cause's pivot to the contact. To a floor, only the height matters.
struct PivotGap {
  double length = 0;
  bool to_floor = false;
  bool vertical = false;
  bool downwards = false;
  Vec3 way{0.0};
};

PivotGap pivot_gap(const Rig& rig, const Pose& rest, const Anchor& anchor, ScaleSource cause) {
  const bool inferred = anchor.kind == Anchor::Kind::inferred;
  const bool to_floor = inferred || anchor.kind == Anchor::Kind::floor;
  const Vec3 way =
      (inferred ? rig.up * rig.floor_height : rest.drawn(anchor.point)) - pivot_of(rig, rest, cause);
  const double rise = glm::dot(way, rig.up);
  const double length = to_floor ? std::abs(rise) : glm::length(way);
  return {length, to_floor, std::abs(rise) >= length / 2, rise < 0, to_floor ? rig.up * rise : way};
}

/// "float 0.2 above the floor".
std::string movement_text(const PivotGap& gap, double offset) {
  const std::string distance = rounded(std::abs(offset));
  if (gap.to_floor) {
    return offset < 0 ? "sink " + distance + " into the floor" : "float " + distance + " above the floor";
  }
  if (!gap.vertical) return "slide by " + distance;
  return (offset < 0 ? "sink by " : "float by ") + distance;
}

void add_pivot_advice(const Rig& rig, const PivotGap& gap, Finding& finding) {
  if (gap.length <= finding.limit) {
    finding.message += "; its pivot is on the contact already";
    return set_remedies(finding, rig, {{Remedy::Kind::check_chain, finding.cause}});
  }
  const std::string_view side = gap.downwards ? "above" : "below";
  finding.message += fmt::format("; its pivot is {} {} the contact, and should be on it", rounded(gap.length),
                                 gap.vertical ? side : "from");
  const ScaleSource cause = finding.cause_id;
  std::vector<Remedy> remedies{
      cause.type == ScaleSource::Type::deformer
          ? Remedy{Remedy::Kind::move_deformer_pivot, finding.cause}
          : Remedy{Remedy::Kind::move_pivot, rig.nodes[scaled_node(rig, cause)].name}};
  remedies[0].amount = gap.way;
  if (!gap.to_floor) remedies[0].others = {finding.node};
  if (cause.type == ScaleSource::Type::node) remedies.push_back({Remedy::Kind::key_position, finding.cause});
  set_remedies(finding, rig, std::move(remedies));
}

}  // namespace

Finding anchor_finding(const ClipRun& run, const Anchor& anchor, const Excursion& excursion,
                       ScaleSource cause, double limit) {
  constexpr std::string_view kind_names[] = {"deformer", "pinned", "floor", "inferred"};
  const bool inferred = anchor.kind == Anchor::Kind::inferred;
  const bool is_node = cause.type == ScaleSource::Type::node;
  const NodeId node = anchor.point.node == no_id && is_node ? cause.index : anchor.point.node;
  Finding finding = new_finding(run, kind_names[static_cast<std::size_t>(anchor.kind)], cause, node);
  finding.severity = inferred ? Severity::warning : Severity::error;
  finding.worst_frame = run.timeline.frame(excursion.worst_index);
  finding.value = std::abs(excursion.offset);
  finding.limit = limit;
  finding.unit = "length";

  const double time_s = run.timeline.time_s(excursion.worst_index);
  const PivotGap gap = pivot_gap(run.rig, run.player.pose(time_s, run.rest_scale()), anchor, cause);
  const std::string subject =
      is_node ? fmt::format("the scale of {} {}", finding.cause,
                            vector_text(run.rig, run.player.pose(time_s).values.nodes[cause.index].scale))
              : fmt::format("the {} {}", finding.cause_type, finding.cause);
  finding.message =
      fmt::format("{} makes {} {} ({}% of the rig's height){}", subject, inferred ? "the rig" : anchor.name,
                  movement_text(gap, excursion.offset), rounded(100 * finding.value / run.facts.height()),
                  at_frame(run, finding.worst_frame));
  add_pivot_advice(run.rig, gap, finding);
  return finding;
}

}  // namespace riglint
