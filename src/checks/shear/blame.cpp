#include "checks/shear/blame.hpp"

#include <algorithm>
#include <cmath>

#include "rig/scale.hpp"

namespace riglint {
namespace {

/// A scale is even where its longest and shortest axes differ by no more than noise on each.
constexpr double even = 2 * rest_scale_noise;
/// Keyed skew below this is rounding, and so is a difference between two suspects.
constexpr double rounding_deg = 1e-3;

double axis_imbalance(const Vec3& scale, int dimensions) {
  const double ratio = largest_size(scale, dimensions) / std::max(smallest_size(scale, dimensions), 1e-100);
  return ratio > 1 + even ? std::log(ratio) : 0;
}

/// Pressing a model flat, to make a card or a shadow of it, is no squash.
Vec3 unflattened(const Vec3& scale, int dimensions) {
  Vec3 size = glm::abs(scale);
  if (dimensions == 2) return size;
  const double most = largest(size);
  for (int axis = 0; axis < 3; ++axis) size[axis] = size[axis] <= hiding_scale * most ? most : size[axis];
  return size;
}

/// From the nodes' own values, which is far quicker than from their matrices. No chain can gather more skew,
/// in radians, than the unevenness of all scales adds up to.
bool is_surely_square(const Rig& rig, const Pose& pose) {
  if (!rig.constraints.empty()) return false;  // they may set a world matrix directly
  double most_skew = 0;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Transform& own = pose.values.nodes[id];
    if (own.skew_deg != Vec2{0.0} || rig.nodes[id].baked_axes) return false;
    most_skew += largest_size(own.scale, rig.dimensions) / smallest_size(own.scale, rig.dimensions) - 1;
  }
  return most_skew < to_radians(skew_noise_deg);
}

bool is_no_turn(const Mat3& rotation) {
  constexpr double half_degree = 7.6e-5;  // the trace is 1 + 2 cos(angle)
  return rotation[0].x + rotation[1].y + rotation[2].z > 3 - half_degree;
}

}  // namespace

/// The newest suspect always gets in, so that each culprit in a long chain is seen by its own children.
void SkewBlamer::Suspects::add(const Suspect& suspect) {
  if (count == items.size()) {
    const auto weakest = std::ranges::min_element(items.rbegin(), items.rend(), {}, &Suspect::strength);
    std::move(weakest.base(), items.end(), weakest.base() - 1);
    --count;
  }
  items[count++] = suspect;
}

/// Whether a node undoes the turn that aimed its parent's scale. A foot kept flat under a stretching shin
/// does so too, but a shin has skin on it.
bool SkewBlamer::turns_back(const Pose& pose, NodeId id) const {
  const NodeId scaler = rig_.nodes[id].parent;
  if (facts_.holds_geometry(scaler) || facts_.branches(scaler) != 1 ||
      is_no_turn(pose.nodes[id].local_turn)) {
    return false;
  }
  if (skews_deg_[id] < skew_noise_deg) return false;  // quarter turns aim no stretch along a diagonal
  const Mat3 net = pose.nodes[scaler].local_turn * pose.nodes[id].local_turn;
  const NodeId aimer = rig_.nodes[scaler].parent;
  return is_no_turn(net) || (aimer != no_id && is_no_turn(pose.nodes[scaler].local_turn) &&
                             is_no_turn(pose.nodes[aimer].local_turn * net));
}

void SkewBlamer::trace(const Pose& pose, NodeId id) {
  const Node& node = rig_.nodes[id];
  const NodePose& placed = pose.nodes[id];
  const Transform& own = pose.values.nodes[id];
  Trace& here = traces_[id];

  here.of_axes = {};
  if (node.parent != no_id && (own.inherit == Inherit::own_axes || own.inherit == Inherit::skip_parent)) {
    here.of_axes = traces_[node.parent].of_axes;
  } else if (node.parent != no_id && (own.inherit == Inherit::full || own.inherit == Inherit::no_rotation)) {
    here.of_axes = traces_[node.parent].of_matrix;
    Suspect& newest = here.of_axes.items[std::max<std::size_t>(here.of_axes.count, 1) - 1];
    if (here.of_axes.count > 0 && newest.node == node.parent && newest.kind == SkewKind::inherited &&
        turns_back(pose, id)) {
      newest.kind = SkewKind::directional;
    }
  }
  if (const double keyed_deg = std::abs(own.skew_deg.y - own.skew_deg.x); keyed_deg > rounding_deg) {
    here.of_axes.add({id, id, SkewKind::authored, to_radians(keyed_deg)});
  }
  if (node.baked_axes) here.of_axes.add({id, id, SkewKind::baked, to_radians(skew_deg(*node.baked_axes))});

  const bool receives = placed.scale_parent != no_id && axis_imbalance(own.scale, rig_.dimensions) == 0;
  here.uneven_from = receives ? traces_[placed.scale_parent].uneven_from : id;
  here.of_matrix = here.of_axes;
  const double strength = axis_imbalance(placed.total_scale, rig_.dimensions);
  if (strength == 0) return;
  const double before = axis_imbalance(column_lengths(placed.unscaled), rig_.dimensions);
  const double after = axis_imbalance(column_lengths(placed.world.linear), rig_.dimensions);
  if (after == 0 && skews_deg_[id] < skew_noise_deg) {
    here.of_matrix = {};  // it cancels all that came from above
  } else if (after >= before || here.of_axes.count == 0) {
    // A scale that evens the axes out is an exporter's or a rigger's answer to the one above, and no culprit
    // itself.
    here.of_matrix.add({id, here.uneven_from, SkewKind::inherited, strength});
  }
}

/// The skew that a node would have if every other scale were even.
double SkewBlamer::skew_alone_deg(const Pose& pose, const Suspect& suspect, NodeId id) const {
  const NodePose& above = pose.nodes[suspect.node];
  const Mat3 relative = glm::transpose(above.turn) * pose.nodes[id].turn;
  if (suspect.kind == SkewKind::authored) {
    return skew_deg(skewed_axes(pose.values.nodes[suspect.node].skew_deg) * relative);
  }
  if (suspect.kind == SkewKind::baked) return skew_deg(*rig_.nodes[suspect.node].baked_axes * relative);
  return skew_deg(scale_columns(Mat3{1.0}, unflattened(above.total_scale, rig_.dimensions)) * relative);
}

void SkewBlamer::blame_node(const Pose& pose, NodeId id, double least_deg) {
  const Suspects& suspects = traces_[id].of_axes;
  const double whole_deg = skews_deg_[id];
  if (suspects.count == 0) {
    return blames_.push_back({id, id, SkewKind::inherited, whole_deg, whole_deg, whole_deg});
  }

  std::array<double, 4> alone_deg{};
  std::size_t main = 0;
  double meant_deg = 0;
  double unmeant_deg = 0;
  bool any_flat = false;
  for (std::size_t i = 0; i < suspects.count; ++i) {
    alone_deg[i] = skew_alone_deg(pose, suspects.items[i], id);
    (is_meant(suspects.items[i].kind) ? meant_deg : unmeant_deg) += alone_deg[i];
    const Vec3& scale = pose.nodes[suspects.items[i].node].total_scale;
    any_flat |= unflattened(scale, rig_.dimensions) != glm::abs(scale);
    if (alone_deg[i] > alone_deg[main] + rounding_deg) main = i;
  }
  for (std::size_t i = 0; i < suspects.count; ++i) {
    const Suspect& suspect = suspects.items[i];
    double share_deg = i == main ? whole_deg : std::min(whole_deg, alone_deg[i]);
    if (!is_meant(suspect.kind) && (meant_deg > least_deg || any_flat)) {
      share_deg = std::min(share_deg, unmeant_deg);
    }
    if (share_deg > least_deg) {
      blames_.push_back({id, suspect.culprit, suspect.kind, share_deg, whole_deg, alone_deg[i]});
    }
  }
}

std::span<const Blame> SkewBlamer::blame(const Pose& pose, double least_deg) {
  const std::size_t count = rig_.nodes.size();
  blames_.clear();
  worst_deg_ = 0;
  if (least_deg >= skew_noise_deg && is_surely_square(rig_, pose)) return blames_;
  skews_deg_.resize(count);
  facts_.find_hidden(pose, hidden_);
  bool any_past_limit = false;
  for (NodeId id = 0; id < count; ++id) {
    skews_deg_[id] = hidden_[id] != 0 ? 0 : skew_deg(pose.nodes[id].world.linear);
    if (facts_.moves_geometry(id)) worst_deg_ = std::max(worst_deg_, skews_deg_[id]);
    any_past_limit |= skews_deg_[id] > least_deg;
  }
  if (!any_past_limit) return blames_;

  traces_.resize(count);
  for (NodeId id = 0; id < count; ++id) {
    trace(pose, id);
    if (skews_deg_[id] > least_deg) blame_node(pose, id, least_deg);
  }
  return blames_;
}

}  // namespace riglint
