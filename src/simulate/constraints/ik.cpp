// One node is pointed at its target. A pair is solved in its parent's space: by the law of cosines, or where
// the upper node's scale is uneven, on the ellipse round which the tip then runs.
#include <algorithm>

#include "simulate/constraints/solvers.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint {
namespace {

using namespace planar;
using Ik = IkConstraint;

constexpr double tiny = 1e-4;

bool is_on(const ConstraintStage& stage, Ik::Setting flag) { return stage.setting(flag) != 0; }

void turn_towards(Transform& own, double wanted_deg, double mix) {
  own.euler_deg.z += mix * wrap_deg(wanted_deg + (own.scale.x < 0 ? 180 : 0) - own.euler_deg.z);
}

void lengthen(const Ik& ik, const ConstraintStage& stage, double ratio, Transform& own) {
  if (!stage.may_scale()) return;
  const double factor = std::lerp(1.0, ratio, stage.setting(Ik::mix));
  own.scale.x *= factor;
  if (ik.width == Ik::Width::uniform) own.scale.y *= factor;
  // Below 0.7 the divisor eases off along a line, so that a node squashed flat is four times as wide.
  if (ik.width == Ik::Width::volume) own.scale.y /= factor < 0.7 ? 0.25 + 0.642857 * factor : factor;
}

/// Where the target lies, as a node's own rotation and scale see it.
struct Aim {
  double heading_deg;
  double distance;
};

std::optional<Aim> aim_of(const ConstraintStage& stage, NodeId id, const Vec2& target) {
  const Transform& own = stage.local(id);
  const Vec2 in_world = target - stage.world(id).origin;
  if (own.inherit == Inherit::translation_only) return Aim{angle_deg(in_world), glm::length(in_world)};

  const Frame parent = stage.parent_world(id);
  const bool upright = own.inherit == Inherit::no_rotation;
  const double parent_deg = upright ? angle_deg(parent.axes[0]) : 0;
  const std::optional<Mat2> undo = planar::inverse(
      upright ? flatten(scale_without_turn(lift(parent).linear)) * turn(parent_deg) : parent.axes);
  if (!undo) return std::nullopt;
  const Vec2 in_parent = *undo * (target - parent.origin) - Vec2(own.translation);
  const bool unscaled = own.inherit == Inherit::heading || own.inherit == Inherit::heading_unmirrored;
  return Aim{angle_deg(in_parent) + parent_deg, glm::length(unscaled ? in_world : in_parent)};
}

void point_first_node(const Ik& ik, ConstraintStage& stage, bool compresses) {
  const NodeId id = stage.constraint().nodes[0];
  const std::optional<Aim> aim = aim_of(stage, id, stage.world(ik.target).origin);
  if (!aim) return;
  Transform own = stage.local(id);
  turn_towards(own, aim->heading_deg - own.skew_deg.x, stage.setting(Ik::mix));
  const double reach = stage.constraint().lengths[0] * own.scale.x;
  if (reach > tiny && (aim->distance > reach ? is_on(stage, Ik::stretches) : compresses)) {
    lengthen(ik, stage, aim->distance / reach, own);
  }
  stage.set_local(id, own);
}

/// A pair laid along x. As the joint bends, the tip runs round an ellipse about it.
struct Limb {
  double upper;  // from the root to the joint
  Vec2 radii;

  [[nodiscard]] Vec2 tip(double bend_deg) const { return Vec2{upper, 0} + radii * direction(bend_deg); }
  [[nodiscard]] double reach2(double bend_deg) const { return glm::dot(tip(bend_deg), tip(bend_deg)); }
};

/// Draws the target in as the limb nears full reach, so that the joint does not snap straight.
double softened(double distance, double full_reach, double softness) {
  const double excess = distance - full_reach + softness;
  if (softness == 0 || excess <= 0) return distance;
  const double left = std::min(1.0, excess / (2 * softness)) - 1;
  return distance - excess + softness * (1 - left * left);
}

/// By the law of cosines. Past 1 or -1 the target is out of reach.
double circle_bend_cosine(const Limb& limb, double distance) {
  const double excess = distance * distance - limb.upper * limb.upper - limb.radii.x * limb.radii.x;
  const double span = 2 * limb.upper * limb.radii.x;
  return span != 0 ? excess / span : 2 * sign(excess);
}

/// For a target that no bend reaches: the bend of least or of greatest reach, whichever is nearer.
double extreme_bend_deg(const Limb& limb, double distance) {
  double near_deg = 180;
  double far_deg = 0;
  const Vec2 squares = limb.radii * limb.radii;
  const double cosine = -limb.radii.x * limb.upper / (squares.x - squares.y);
  if (std::abs(cosine) <= 1) {
    const double turning_deg = to_degrees(std::acos(cosine));
    if (limb.reach2(turning_deg) < limb.reach2(near_deg)) near_deg = turning_deg;
    if (limb.reach2(turning_deg) > limb.reach2(far_deg)) far_deg = turning_deg;
  }
  return 2 * distance * distance <= limb.reach2(near_deg) + limb.reach2(far_deg) ? near_deg : far_deg;
}

/// Cuts the tip's ellipse with the circle of the target's distance, which gives a quadratic in the tip's x.
double ellipse_bend_deg(const Limb& limb, double distance, const Vec2& upper_scale) {
  const Vec2 squares = limb.radii * limb.radii;
  const double distance2 = distance * distance;
  const double half_linear = squares.y * limb.upper;
  const double constant = half_linear * limb.upper + squares.x * (distance2 - squares.y);
  const double discriminant = half_linear * half_linear - (squares.y - squares.x) * constant;
  if (discriminant >= 0) {
    const double x = constant / (half_linear + std::sqrt(discriminant));  // the smaller root
    if (x * x <= distance2) {
      return angle_deg(Vec2{x - limb.upper, std::sqrt(distance2 - x * x)} / upper_scale);
    }
  }
  return extreme_bend_deg(limb, distance);
}

void bend_pair(const Ik& ik, ConstraintStage& stage) {
  const NodeId upper_id = stage.constraint().nodes[0];
  const NodeId lower_id = stage.constraint().nodes[1];
  Transform upper = stage.local(upper_id);
  Transform lower = stage.local(lower_id);
  if (ik.needs_full_inherit && (upper.inherit != Inherit::full || lower.inherit != Inherit::full)) return;
  const Frame parent = stage.parent_world(upper_id);
  const std::optional<Mat2> undo = planar::inverse(parent.axes);
  if (!undo) return;
  const auto from_root = [&](const Vec2& point) {
    return *undo * (point - parent.origin) - Vec2(upper.translation);
  };

  const Vec2 upper_scale = glm::abs(Vec2(upper.scale));
  const double lower_scale = std::abs(lower.scale.x);
  const bool is_round = std::abs(upper_scale.x - upper_scale.y) <= tiny;
  if (!is_round || (ik.stretch_straightens && is_on(stage, Ik::stretches))) lower.translation.y = 0;
  const Limb limb{glm::length(from_root(stage.world(upper_id) * Vec2(lower.translation))),
                  upper_scale * lower_scale * stage.constraint().lengths[1]};
  if (limb.upper < tiny) {
    point_first_node(ik, stage, false);
    lower.euler_deg.z = 0;
    return stage.set_local(lower_id, lower);
  }

  const Vec2 target = from_root(stage.world(ik.target).origin);
  const double full_reach = limb.upper + limb.radii.x;
  const double distance = softened(glm::length(target), full_reach,
                                   stage.setting(Ik::softness) * upper_scale.x * (lower_scale + 1) / 2);
  const double cosine = is_round ? circle_bend_cosine(limb, distance) : 0;
  double bend_deg = is_round ? to_degrees(std::acos(std::clamp(cosine, -1.0, 1.0)))
                             : ellipse_bend_deg(limb, distance, upper_scale);
  if (!is_on(stage, Ik::bends_positive)) bend_deg = -bend_deg;

  const double mix = stage.setting(Ik::mix);
  const double mirror = sign(upper.scale.x) * sign(upper.scale.y);
  const double joint_deg = mirror * angle_deg(Vec2(lower.translation));
  turn_towards(upper, angle_deg(target) - angle_deg(limb.tip(bend_deg)) - joint_deg, mix);
  turn_towards(lower, mirror * (bend_deg + joint_deg - lower.skew_deg.x), mix);
  if (cosine > 1 && is_on(stage, Ik::stretches)) lengthen(ik, stage, distance / full_reach, upper);
  if (ik.clears_upper_skew) upper.skew_deg = Vec2{0.0};
  stage.set_local(upper_id, upper);
  stage.set_local(lower_id, lower);
}

}  // namespace

void solve(const IkConstraint& ik, ConstraintStage& stage) {
  if (stage.setting(Ik::mix) == 0) return;
  if (stage.constraint().nodes.size() == 1) return point_first_node(ik, stage, is_on(stage, Ik::compresses));
  bend_pair(ik, stage);
}

}  // namespace riglint
