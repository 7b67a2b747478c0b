#include "checks/anchor/anchor_finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "measure/scale_sources.hpp"
#include "simulate/code_squash.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

bool is_mostly_vertical(const Rig& rig, const Vec3& way) {
  return std::abs(glm::dot(way, rig.up)) >= glm::length(way) / 2;
}

/// "float 0.2 above the floor".
std::string movement_text(const Rig& rig, const Slip& slip) {
  const std::string distance = rounded(std::abs(slip.worst.offset));
  const bool sinks = slip.worst.offset < 0;
  if (slip.anchor->is_on_a_floor()) {
    return sinks ? "sink " + distance + " into the floor" : "float " + distance + " above the floor";
  }
  if (!is_mostly_vertical(rig, slip.worst.at - slip.worst.home)) return "slide by " + distance;
  return (sinks ? "sink by " : "float by ") + distance;
}

/// From the cause's pivot to the contact, at rest scale. To a floor, only the height matters.
Vec3 way_from_pivot(const ClipRun& run, Frame& frame, Anchor& anchor, ScaleSource cause) {
  Snapshot& rest = frame.at_rest_scale();
  const Vec3 way = anchor.place(frame, rest) - pivot_of(run.facts, rest.pose(), cause);
  return anchor.is_on_a_floor() ? run.rig.up * glm::dot(way, run.rig.up) : way;
}

bool carries_whole_figure(const RigFacts& facts, NodeId node, const ScaledFigure* scaled) {
  const Figure* figure = facts.figures().of(node);
  if (figure == nullptr) return true;
  const Rig& rig = facts.rig();
  if (scaled != nullptr && !scaled->scaled_parts.empty() && !facts.skins(node)) {
    return std::ranges::all_of(
        scaled->scaled_parts, [&](std::uint32_t part) { return is_within(rig, rig.parts[part].node, node); });
  }
  const std::vector<bool> is_under = nodes_within(rig, node);
  return std::ranges::all_of(figure->nodes, [&](NodeId each) -> bool { return is_under[each]; });
}

/// Moving a pivot changes every turn about it, and a hip joint does not belong on the floor.
bool can_move_pivot(const RigFacts& facts, NodeId node) {
  const bool is_joint_with_limbs = facts.branches(node) > (facts.skins(node) ? 0 : 1);
  return !facts.is_turned(node) && !is_joint_with_limbs;
}

bool draws_a_sprite(const Rig& rig, NodeId node) {
  return std::ranges::any_of(rig.parts, [&](const Part& part) {
    return part.node == node && (rig.dimensions == 2 || rig.meshes[part.mesh].is_sprite);
  });
}

std::vector<Remedy> remedies_for(const ClipRun& run, const Slip& slip, const SlipCause& cause,
                                 const Finding& finding, const std::optional<Vec3>& pivot_way,
                                 bool is_keyed_away) {
  using enum Remedy::Kind;
  const Remedy put_back{.kind = key_position,
                        .node = finding.cause,
                        .amount = slip.worst.home - slip.worst.at,
                        .frame = finding.worst_frame};
  const auto put_back_by = [&](Remedy::Kind kind, const std::string& node) {
    Remedy remedy = put_back;
    remedy.kind = kind;
    remedy.node = node;
    return remedy;
  };
  if (!cause.is_scale) return {put_back};
  if (cause.source.type == ScaleSource::Type::morph) return {put_back_by(reshape, finding.cause)};
  const NodeId node = scaled_node(run.facts, cause.source);
  if (cause.source.type == ScaleSource::Type::deformer && (pivot_way || node == no_id)) {
    return {
        {.kind = move_deformer_pivot, .node = finding.cause, .amount = pivot_way.value_or(*put_back.amount)}};
  }
  const std::string& name = run.rig.nodes[node].name;
  const Figure* figure = run.facts.figures().of(node);
  // Position keys would pin a body, and a pivot does not stop a collider from changing size.
  if (figure != nullptr &&
      (run.rig.nodes[node].body || scales_a_collider(run.facts, *figure, cause.source))) {
    return {{scale_the_picture, name}};
  }
  if (!pivot_way) return {put_back_by(key_position, name)};
  // A limb that is moved to suit its foot comes off the body.
  if (!carries_whole_figure(run.facts, node, slip.anchor->of)) {
    return {{.kind = ease_scale, .node = finding.cause, .frame = finding.worst_frame},
            {waive, finding.cause}};
  }
  // Keys that already answer the scale would overdo it about a better pivot.
  if (is_keyed_away) return {put_back_by(key_position, name)};
  if (can_move_pivot(run.facts, node)) {
    // Of all that a scene holds, only a sprite has a pivot to move.
    if (run.rig.is_engine_scene() && !draws_a_sprite(run.rig, node)) {
      return {{scale_from_contact, name}, put_back};
    }
    return {{.kind = move_pivot, .node = name, .amount = pivot_way}, put_back_by(key_position, name)};
  }
  if (cause.source.type == ScaleSource::Type::constraint) return {put_back_by(key_position, name)};
  return {put_back, {scale_from_contact, name}};
}

Subject subject_of(const Anchor& anchor) {
  return {.part = anchor.of != nullptr ? anchor.of->figure->parts.front() : no_id, .contact = anchor.contact};
}

}  // namespace

std::string_view anchor_kind_name(Anchor::Kind kind) {
  constexpr std::string_view names[] = {"deformer", "pinned", "floor", "inferred"};
  return names[static_cast<std::size_t>(kind)];
}

bool is_subject_of(const Anchor& anchor, const Finding& finding) {
  const Subject own = subject_of(anchor);
  return anchor_kind_name(anchor.kind) == finding.kind && own.part == finding.subject.part &&
         own.contact == finding.subject.contact &&
         (anchor.kind != Anchor::Kind::deformer || anchor.deformer == finding.cause_id.index);
}

Finding anchor_finding(const ClipRun& run, Frame& frame, const Slip& slip, const SlipCause& cause,
                       double limit) {
  const Rig& rig = run.rig;
  Anchor& anchor = *slip.anchor;
  const bool is_inferred = anchor.kind == Anchor::Kind::inferred;
  const ScaleSource::Type type = cause.source.type;
  const bool scales_a_node = type == ScaleSource::Type::node || type == ScaleSource::Type::morph ||
                             is_code_squash(rig, cause.source);
  const NodeId node =
      anchor.point.node == no_id && scales_a_node ? scaled_node(run.facts, cause.source) : anchor.point.node;
  Finding finding = new_finding(run, anchor_kind_name(anchor.kind), cause.source, node);
  finding.subject = subject_of(anchor);
  finding.severity = is_inferred ? Severity::warning : Severity::error;
  finding.worst_frame = frame.number();
  finding.value = std::abs(slip.worst.offset);
  finding.limit = limit;
  finding.unit = "length";
  if (is_inferred || anchor.is_promised) finding.measure_version = by_figure_measure;
  if (run.facts.has_geometry()) finding.displacement = finding.value / anchor.height;

  finding.headline = fmt::format(
      "{} {} {}",
      cause.is_scale ? cause_text(finding) + " makes" : fmt::format("the keys of {} make", finding.cause),
      !is_inferred                       ? anchor.name
      : anchor.of->figure->body != no_id ? "the feet"
                                         : "the rig",
      movement_text(rig, slip));
  if (cause.is_scale && type == ScaleSource::Type::node) {
    finding.add(Detail::Kind::scale, vector_text(rig, frame.pose().values.nodes[cause.source.index].scale));
  }
  add_frame_detail(finding, finding.worst_frame);
  std::optional<Vec3> pivot_way;
  if (cause.is_scale && type != ScaleSource::Type::morph) {
    const Vec3 way = way_from_pivot(run, frame, anchor, cause.source);
    if (glm::length(way) > limit) pivot_way = way;
    const std::string_view side = !is_mostly_vertical(rig, way) ? "from"
                                  : glm::dot(way, rig.up) < 0   ? "above"
                                                                : "below";
    finding.add(Detail::Kind::pivot, pivot_way
                                         ? fmt::format("{} {} the contact", rounded(glm::length(way)), side)
                                         : "on the contact");
  }
  if (is_inferred && scales_a_collider(run.facts, *anchor.of->figure, cause.source)) {
    finding.add(Detail::Kind::aside, "it resizes the collider too, so the body falls some of the way");
  }
  const Vec3 keyed = anchor.place(frame, frame.at_rest_scale()) - slip.worst.home;
  const bool is_keyed_away =
      (anchor.is_on_a_floor() ? std::abs(glm::dot(keyed, rig.up)) : glm::length(keyed)) > limit;
  set_remedies(finding, rig, remedies_for(run, slip, cause, finding, pivot_way, is_keyed_away));
  return finding;
}

}  // namespace riglint
