// Each link reads one value of the source and mixes it into one value of a node, in the world or in the
// node's own terms.
#include <algorithm>

#include "simulate/constraints/solvers.hpp"

namespace riglint {
namespace {

using namespace planar;
using Rule = TransformConstraint;

/// The field that holds `value`, in a `Transform` that is const or not.
auto& field(auto& own, Rule::Value value) {
  switch (value) {
    case Rule::rotation: return own.euler_deg.z;
    case Rule::x: return own.translation.x;
    case Rule::y: return own.translation.y;
    case Rule::scale_x: return own.scale.x;
    case Rule::scale_y: return own.scale.y;
    default: return own.skew_deg.y;
  }
}

bool is_scale(Rule::Value value) { return value == Rule::scale_x || value == Rule::scale_y; }

double skew_y_deg(const Mat2& axes) { return angle_deg(axes[1]) - angle_deg(axes[0]) - 90; }

double read_world(const Rule& rule, const Frame& source, Rule::Value value) {
  const double offset = rule.offsets[value];
  switch (value) {
    case Rule::rotation: {
      const double heading_deg = angle_deg(source.axes[0]) + handedness(source.axes) * offset;
      return rule.reads_positive_angle && heading_deg < 0 ? heading_deg + 360 : heading_deg;
    }
    case Rule::x:
    case Rule::y: return (source * Vec2{rule.offsets[Rule::x], rule.offsets[Rule::y]})[value - Rule::x];
    case Rule::scale_x:
    case Rule::scale_y: return glm::length(source.axes[value - Rule::scale_x]) + offset;
    default: return skew_y_deg(source.axes) + (rule.offsets_skew_on_write ? 0 : offset);
  }
}

/// The value that a link writes.
double carried(const Rule& rule, const Rule::Link& link, const ConstraintStage& stage) {
  const double read = rule.reads_local ? field(stage.local(rule.source), link.from) + rule.offsets[link.from]
                                       : read_world(rule, stage.world(rule.source), link.from);
  const double value = link.to_offset + link.gain * (read - link.from_offset);
  if (!rule.clamps) return value;
  return std::clamp(value, std::min(link.to_offset, link.limit), std::max(link.to_offset, link.limit));
}

/// 0 where the link has no effect.
double mix_of(const Rule& rule, const Rule::Link& link, const ConstraintStage& stage) {
  if (is_scale(link.to) && !stage.may_scale()) return 0;
  const double mix = stage.setting(link.to);
  const bool must_be_positive =
      is_scale(link.to) ? rule.needs_positive_scaling : link.to == Rule::skew_y && rule.offsets_skew_on_write;
  return must_be_positive && !rule.writes_local ? std::max(mix, 0.0) : mix;
}

double blend_local_scale(const Rule& rule, double own, double value, double mix) {
  if (rule.needs_positive_scaling && own <= 1e-5) return own;
  if (rule.adds) return own * std::lerp(1.0, value, mix);
  if (own == 0) return 0;
  return std::lerp(own, value, mix) / (rule.divides_local_scale ? own : 1);
}

void write_local(const Rule& rule, Rule::Value to, double value, double mix, Transform& values) {
  double& own = field(values, to);
  if (is_scale(to)) {
    own = blend_local_scale(rule, own, value, mix);
  } else if (rule.adds) {
    own += mix * value;
  } else {
    const bool wraps = rule.turns_short_way && (to == Rule::rotation || to == Rule::skew_y);
    own += mix * (wraps ? wrap_deg(value - own) : value - own);
  }
}

/// How far a full mix turns the y axis.
double skew_change_deg(const Rule& rule, double value, const Mat2& axes, const Mat2& source_axes) {
  const double offset_deg =
      rule.offsets_skew_on_write ? handedness(source_axes) * rule.offsets[Rule::skew_y] : 0;
  if (!rule.adds) return wrap_deg(value - skew_y_deg(axes)) + offset_deg;
  return (rule.offsets_skew_on_write ? wrap_deg(value + 90) - 90 : value) + offset_deg;
}

/// For any value but skew.
void write_world(const Rule& rule, Rule::Value to, double value, double mix, Frame& frame) {
  if (to == Rule::rotation) {
    frame.axes = turn(mix * wrap_deg(rule.adds ? value : value - angle_deg(frame.axes[0]))) * frame.axes;
  } else if (is_scale(to)) {
    Vec2& axis = frame.axes[to - Rule::scale_x];
    const double base = rule.adds ? 1 : glm::length(axis);
    if (base != 0) axis *= std::lerp(base, value, mix) / base;
  } else {
    double& coordinate = frame.origin[to - Rule::x];
    coordinate += mix * (rule.adds ? value : value - coordinate);
  }
}

void constrain_local(const Rule& rule, ConstraintStage& stage, NodeId id) {
  Transform values = stage.local(id);
  for (const Rule::Link& link : rule.links) {
    const double mix = mix_of(rule, link, stage);
    if (mix != 0) write_local(rule, link.to, carried(rule, link, stage), mix, values);
  }
  stage.set_local(id, values);
}

void constrain_world(const Rule& rule, ConstraintStage& stage, NodeId id) {
  Frame frame = stage.world(id);
  double added_skew_deg = 0;
  for (const Rule::Link& link : rule.links) {
    const double mix = mix_of(rule, link, stage);
    if (mix == 0) continue;
    const double value = carried(rule, link, stage);
    if (link.to == Rule::skew_y) {
      const double change_deg = mix * skew_change_deg(rule, value, frame.axes, stage.world(rule.source).axes);
      frame.axes[1] = turn(change_deg) * frame.axes[1];
      added_skew_deg += change_deg;
    } else {
      write_world(rule, link.to, value, mix, frame);
    }
  }
  stage.set_world(id, frame, added_skew_deg);
}

}  // namespace

void solve(const TransformConstraint& rule, ConstraintStage& stage) {
  if (std::ranges::all_of(rule.links, [&](const Rule::Link& link) { return stage.setting(link.to) == 0; })) {
    return;
  }
  for (const NodeId id : stage.constraint().nodes) {
    (rule.writes_local ? constrain_local : constrain_world)(rule, stage, id);
  }
}

}  // namespace riglint
