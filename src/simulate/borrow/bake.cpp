#include "simulate/borrow/bake.hpp"

#include <algorithm>
#include <cmath>

#include "math/rotation.hpp"
#include "simulate/keys.hpp"
#include "simulate/timeline.hpp"
#include "support/capacity.hpp"

namespace riglint::borrow {
namespace {

/// Less skew is rounding in the files, and gets no notice.
constexpr double least_lost_skew_deg = 0.5;
/// A position, a quaternion and a scale.
constexpr double values_per_node = 10;

struct Converted {
  Local local;
  double lost_skew_deg = 0;
};

/// The donor's node as the rig's must stand. `flips` moves signs between the turn and the scale.
Converted convert(const NodePair& pair, const Rig& donor, const Channels& values, const Vec3& flips) {
  const Affine conversion = parent_conversion(pair, donor, values);
  const Local theirs = local_of(donor, values, pair.donor_node);
  const Mat3& axes = pair.basis.donor_from_rig;
  const Mat3 whole = conversion.linear * scale_columns(theirs.turn, theirs.scale) * axes * pair.basis.size;
  Local ours{.turn = polar_turn(conversion.linear * theirs.turn * axes).value_or(axes),
             .origin = conversion * theirs.origin};
  if (glm::determinant(ours.turn) < 0) ours.turn[0] *= -1;
  ours.turn = scale_columns(ours.turn, flips);
  for (int axis = 0; axis < 3; ++axis) ours.scale[axis] = glm::dot(ours.turn[axis], whole[axis]);
  return {ours, skew_deg(whole)};
}

/// Gathers one node's keys.
class Recorder {
 public:
  Recorder(const NodePair& pair, const ChannelSet& channels, const Rig& rig, const Vec3& rest_signs)
      : pair_(&pair),
        channels_(channels),
        node_(&rig.nodes[pair.rig_node]),
        last_deg_(node_->rest.euler_deg) {
    if (node_->pivots != no_id) pivots_ = rig.pivots[node_->pivots];
    // Files put a mirror on different axes. It must be on the rig's, or no frame would be at rest scale.
    const Vec3 flips = rest_signs * signs(node_->rest_scale());
    if (flips.x * flips.y * flips.z > 0) flips_ = flips;
    turn_ = {.width = node_->euler_order ? 3U : 4U, .is_quaternion = !node_->euler_order};
  }

  /// Returns the skew that was lost.
  double record(const Rig& donor, const Channels& values) {
    const auto [local, lost_skew_deg] = convert(*pair_, donor, values, flips_);
    append(place_, local.origin - pivot_shift(pivots_, local.turn, local.scale));
    append(size_, local.scale);
    const Mat3 own_turn = glm::transpose(rotation_from_euler(pivots_.pre_rotation_deg)) * local.turn *
                          rotation_from_euler(pivots_.post_rotation_deg);
    if (node_->euler_order) {
      append(turn_, last_deg_ = nearest_euler_deg(own_turn, *node_->euler_order, last_deg_));
    } else {
      const Quat q = quat_from_rotation(own_turn);
      turn_.values.insert(turn_.values.end(), {q.x, q.y, q.z, q.w});
    }
    return lost_skew_deg;
  }

  void finish(const std::vector<double>& times_s, std::vector<Track>& out) {
    const auto add = [&](Property property, Curve& curve) {
      curve.times_s = times_s;
      if (std::equal(curve.values.begin() + curve.width, curve.values.end(), curve.values.begin())) {
        curve.times_s = {0};
        curve.values = {curve.values.begin(), curve.values.begin() + curve.width};
      }
      out.push_back({property, pair_->rig_node, 0, std::move(curve)});
    };
    if (channels_.place) add(Property::translation, place_);
    if (channels_.turn) add(node_->euler_order ? Property::euler_deg : Property::rotation, turn_);
    if (channels_.size) add(Property::scale, size_);
  }

  [[nodiscard]] NodeId donor_node() const { return pair_->donor_node; }

 private:
  static void append(Curve& curve, const Vec3& v) {
    curve.values.insert(curve.values.end(), {v.x, v.y, v.z});
  }

  const NodePair* pair_;
  ChannelSet channels_;
  const Node* node_;
  Pivots pivots_;
  Vec3 flips_{1.0};
  Vec3 last_deg_;
  Curve place_{.width = 3};
  Curve turn_;
  Curve size_{.width = 3};
};

/// What the clip leaves alone keeps the rig's value, unless that is only one frame of the rig's own clips.
ChannelSet channels_to_bake(const NodePair& pair, const AnimatedRig& ours, const Rig& donor,
                            std::span<const Motion> in_clip) {
  ChannelSet channels = in_clip[pair.donor_node].keyed;
  const bool has_pivot = has_pivot_point(ours.rig, pair.rig_node) || has_pivot_point(donor, pair.donor_node);
  channels.place |= has_pivot && channels.any();
  for (const NodeId id : pair.folded) {
    if (in_clip[id].changed.any()) channels = {true, true, true};
  }
  channels |= ours.motions[pair.rig_node].changed;
  return channels;
}

}  // namespace

Baker::Baker(const AnimatedRig& ours, const AnimatedRig& theirs, std::span<const NodePair> pairs)
    : ours_(ours), theirs_(theirs), pairs_(pairs) {
  set_rest_values(theirs.rig, donor_rest_);
}

std::vector<Track> Baker::bake(const Clip& donor_clip) {
  const Rig& donor = theirs_.rig;
  const std::vector<Motion> in_clip = motions_in(donor, {&donor_clip, 1});
  std::vector<Recorder> recorders;
  double values_per_frame = 0;
  for (const NodePair& pair : pairs_) {
    const ChannelSet channels = pair.keys_fit ? ChannelSet{} : channels_to_bake(pair, ours_, donor, in_clip);
    if (!channels.any()) continue;
    recorders.emplace_back(pair, channels, ours_.rig,
                           signs(convert(pair, donor, donor_rest_, Vec3{1.0}).local.scale));
    values_per_frame += values_per_node * static_cast<double>(1 + pair.folded.size());
  }
  if (recorders.empty()) return {};

  const Timeline timeline(donor_clip);
  key_values_ += values_per_frame * static_cast<double>(timeline.size());
  capacity::require(key_values_, capacity::key_values, "converting the clips");
  // Every frame poses the whole donor, however few of its nodes are wanted.
  transforms_posed_ += static_cast<double>((donor.nodes.size() + donor_clip.tracks.size()) * timeline.size());
  capacity::require(transforms_posed_, {4'000'000'000, "nodes and tracks times frames"},
                    "converting the clips");
  std::vector<double> times_s;
  Channels values;
  for (std::size_t frame = 0; frame < timeline.size(); ++frame) {
    times_s.push_back(timeline.time_s(frame));
    values = donor_rest_;
    apply_keys(donor, donor_clip, times_s.back(), values);
    for (Recorder& recorder : recorders) {
      if (recorder.record(donor, values) > least_lost_skew_deg) sheared_.insert(recorder.donor_node());
    }
  }
  std::vector<Track> tracks;
  for (Recorder& recorder : recorders) recorder.finish(times_s, tracks);
  return tracks;
}

}  // namespace riglint::borrow
