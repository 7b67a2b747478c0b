#include "repair/repairs/rebake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/square_basis.hpp"
#include "rig/scale.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// A flat axis keeps this much, so that it still has a direction.
constexpr double least_axis_share = 1e-6;
/// Of a scale or a quaternion, as a share: a straight piece that strays less than this cannot be seen to.
constexpr double stray_share = 0.002;
/// The same turn, in degrees: a quaternion holds half the angle.
constexpr double stray_deg = to_degrees(2 * stray_share);
constexpr double same_angle_deg = 1e-4;

Property turn_property(const Node& node) {
  return node.euler_order ? Property::euler_deg : Property::rotation;
}

std::array<Property, 3> baked_properties(const Node& node) {
  return {Property::translation, turn_property(node), Property::scale};
}

/// diag(scale) * m.
Mat3 scale_rows(const Vec3& scale, const Mat3& m) { return {scale * m[0], scale * m[1], scale * m[2]}; }

/// Of the angles that give `turn`, those that go on from `expected_deg`, so that no key flips. In gimbal lock
/// there is no end of them, and the animator's own are among the best.
Vec3 angles_for(const Mat3& turn, EulerOrder order, const Vec3& old_deg, const Vec3& expected_deg) {
  const Vec3 nearest_deg = nearest_euler_deg(turn, order, expected_deg);
  const bool old_will_do =
      is_same_basis(turn, rotation_from_euler(old_deg, order)) &&
      glm::distance(old_deg, expected_deg) < glm::distance(nearest_deg, expected_deg) + 90;
  return old_will_do ? old_deg : nearest_deg;
}

bool is_same_value(Property property, const Transform& a, const Transform& b) {
  if (property == Property::euler_deg) return glm::distance(a.euler_deg, b.euler_deg) < same_angle_deg;
  if (property == Property::rotation) {
    return is_same_basis(rotation_from_quat(a.rotation), rotation_from_quat(b.rotation));
  }
  if (property == Property::translation) {
    return is_same_basis({a.translation, Vec3{0.0}, Vec3{0.0}}, {b.translation, Vec3{0.0}, Vec3{0.0}});
  }
  return is_same_basis(scale_columns(Mat3{1.0}, a.scale), scale_columns(Mat3{1.0}, b.scale));
}

/// What a node's children need to know of its old scale, at one time.
struct HandedDown {
  Affine new_from_old;  // between its spaces, which share its joint
  double size = 1;      // the even scale that it keeps
  Vec3 received{1.0};   // these two as in `NodePose`, with every even size left out
  Vec3 total{1.0};
};

/// One node at each sample time.
struct BakedNode {
  std::vector<Transform> old_values;
  std::vector<Transform> values;
  /// Its old axes in its new ones. The diagonal is its stretch, and the rest is the shear that goes.
  std::vector<Mat3> left_over;
  std::vector<HandedDown> handed_down;
};

class Rebaker {
 public:
  Rebaker(const RepairInput& input, std::span<const NodeId> tops, const KeyedAxes& keyed_axes,
          Compensation compensation)
      : keyed_axes_(keyed_axes),
        compensation_(compensation),
        facts_(input.facts),
        rig_(input.rig),
        holdings_(input.holdings),
        rest_(Player(rig_, nullptr).pose(0)),
        was_uneven_(rig_.nodes.size()),
        baked_(rig_.nodes.size()),
        new_rest_(rig_.nodes.size()) {
    std::vector<bool> is_under(rig_.nodes.size());
    for (const NodeId top : tops) is_under[top] = true;
    mark_descendants(rig_, is_under);
    for (NodeId node = 0; node < rig_.nodes.size(); ++node) {
      new_rest_[node] = rig_.nodes[node].rest;
      if (!is_under[node] || is_skinned_mesh(facts_, node)) continue;
      nodes_.push_back(node);
      axes_[node] = holdings_[node].long_axis.value_or(bone_axis(facts_, node));
    }
  }

  void square_rest_pose() {
    bake(ClipKeys(rig_, nullptr), std::array{0.0});
    for (const NodeId node : nodes_) {
      const Transform& now = baked_[node].values[0];
      const Node& old = rig_.nodes[node];
      const auto changes = [&](Property property) { return !is_same_value(property, now, old.rest); };
      if (std::ranges::any_of(baked_properties(old), changes) || old.baked_axes) {
        new_rest_[node] = now;
        SetRest rest{node, now.translation, now.rotation, now.scale};
        if (old.euler_order) {
          // A clip file takes this edit too, and what it leaves alone may be that file's own pose.
          rest = {node};
          if (changes(Property::translation)) rest.translation = now.translation;
          if (changes(Property::euler_deg)) rest.euler_deg = now.euler_deg;
          if (changes(Property::scale)) rest.scale = now.scale;
        }
        rig_edits_.push_back({rest, fmt::format("square the rest pose of {}", old.name)});
      }
      if (now.inherit != old.rest.inherit) {
        rig_edits_.push_back({SetRest{.node = node, .inherit = now.inherit},
                              fmt::format("let {} inherit scale in full", old.name)});
      }
      if (needs_leaf(node)) add_leaf(node, diagonal_of(baked_[node].left_over[0]));
    }
  }

  void rebake_clip(std::size_t clip) {
    const ClipKeys keys(rig_, &rig_.clips[clip]);
    const Samples samples = keys.samples_of(nodes_);
    const std::vector<double>& times_s = samples.times_s();
    bake(keys, times_s, clip);
    for (const NodeId node : nodes_) {
      const BakedNode& baked = baked_[node];
      for (const Property property : baked_properties(rig_.nodes[node])) {
        const bool is_keyed = keys.has(node, property);
        bool changes = false;
        for (std::size_t i = 0; i < times_s.size() && !changes; ++i) {
          changes =
              !is_same_value(property, baked.values[i], is_keyed ? baked.old_values[i] : new_rest_[node]);
        }
        if (changes) {
          set_track(clip, baked_track(property, node, samples, baked.values), rig_.nodes[node].name,
                    is_keyed);
        }
      }
      if (needs_leaf(node) && !leaves_.contains(node)) add_leaf(node, Vec3{1.0});
      if (const auto leaf = leaves_.find(node); leaf != leaves_.end()) {
        key_leaf(clip, samples, baked, leaf->second);
      }
    }
  }

  /// Engines leave alone what a clip has no track for, so a clip that undid the squash must now undo the new
  /// tracks. Any other gains nothing: a door's clip would fight the landing whenever both play.
  std::vector<Edit> finish() {
    for (std::size_t clip = 0; clip < rig_.clips.size(); ++clip) {
      const ClipKeys keys(rig_, &rig_.clips[clip]);
      for (const auto& [channel, track] : new_tracks_) {
        const auto [node, property] = channel;
        if (track.clips.contains(clip) || (node < rig_.nodes.size() && keys.has(node, property)) ||
            !used_to_reset(keys, node)) {
          continue;
        }
        add_rest_key(rig_, clip, rest_track(property, node, new_rest_[node]), track.node_name, track_edits_);
      }
    }
    std::ranges::move(track_edits_, std::back_inserter(rig_edits_));
    return std::move(rig_edits_);
  }

 private:
  struct Leaf {
    NodeId id;
    std::string name;
  };
  /// A property that some clip did not key before.
  struct NewTrack {
    std::string node_name;
    std::set<std::size_t> clips;  // that key it now
  };

  /// Whether a clip keys something that used to shape the node, and that is now baked into its tracks: the
  /// scale of an uneven node at or above it, or a turn below a scale that is uneven even at rest.
  [[nodiscard]] bool used_to_reset(const ClipKeys& keys, NodeId node) const {
    if (node >= rig_.nodes.size()) node = leaf_parents_[node - rig_.nodes.size()];
    for (bool turns_below = false; node != no_id; node = rig_.nodes[node].parent) {
      const bool is_uneven_at_rest =
          !is_even(rig_.nodes[node].rest.scale, rig_.dimensions) || rig_.nodes[node].baked_axes;
      if (was_uneven_[node] && (keys.has(node, Property::scale) || (turns_below && is_uneven_at_rest))) {
        return true;
      }
      turns_below |= keys.has(node, turn_property(rig_.nodes[node]));
    }
    return false;
  }

  [[nodiscard]] Track baked_track(Property property, NodeId node, const Samples& samples,
                                  std::span<const Transform> values) const {
    Track track = rest_track(property, node, values[0]);
    const bool is_rotation = property == Property::rotation;
    if (std::ranges::all_of(
            values, [&](const Transform& each) { return is_same_value(property, each, values[0]); })) {
      track.curve.times_s = {samples.times_s().front()};
      return track;
    }
    std::vector<double> numbers;
    Quat previous = values[0].rotation;
    for (Transform value : values) {
      // Not every player takes the shorter arc.
      if (glm::dot(value.rotation, previous) < 0) value.rotation = -value.rotation;
      previous = value.rotation;
      std::ranges::copy(rest_track(property, node, value).curve.values, std::back_inserter(numbers));
    }
    const double tolerance = property == Property::translation ? position_tolerance(facts_, rest_, node)
                             : is_rotation                     ? stray_share
                             : property == Property::euler_deg
                                 ? stray_deg
                                 : stray_share * largest_size(new_rest_[node].scale, 3);
    track.curve = samples.curve(numbers, track.curve.width, tolerance);
    track.curve.is_quaternion = is_rotation;
    return track;
  }

  void bake(const ClipKeys& keys, std::span<const double> times_s, std::optional<std::size_t> clip = {}) {
    for (const NodeId node : nodes_) {
      BakedNode& baked = baked_[node] = {};
      for (const double time_s : times_s) baked.old_values.push_back(keys.at(node, time_s));
      if (!clip && was_saved_in_mid_squash(node)) baked.old_values[0].scale = rig_.nodes[node].rest_scale();
      const bool is_skipped = is_kept_from_a_child(keys, node);
      const bool gives_up_scale = keys.is_uneven(node) || is_skipped;
      if (gives_up_scale) was_uneven_[node] = true;
      const std::optional<double> held_size = is_skipped ? rest_size(node) : size_to_hold(node);
      const auto keyed = clip ? keyed_axes_.find({*clip, node}) : keyed_axes_.end();
      Mat3 own_axes = rig_.nodes[node].baked_axes.value_or(Mat3{1.0});
      for (std::size_t i = 0; i < times_s.size(); ++i) {
        if (keyed != keyed_axes_.end()) evaluate(keyed->second, times_s[i], {&own_axes[0].x, 9});
        bake_sample(node, i, own_axes, keys.pivots_at(node, times_s[i]), gives_up_scale, held_size);
      }
    }
  }

  /// Baked into the positions below, that squash could no longer be told from the rest pose.
  [[nodiscard]] bool was_saved_in_mid_squash(NodeId id) const {
    const Node& node = rig_.nodes[id];
    return node.bind_scale && !facts_.children(id).empty() &&
           !is_popping(largest_size(node.rest.scale, 3), largest_size(*node.bind_scale, 3));
  }

  [[nodiscard]] double rest_size(NodeId node) const {
    const double size = even_part(rig_.nodes[node].rest_scale(), rig_.dimensions);
    return size > 0 ? size : 1;
  }

  /// Whether the node's scale leaves its rest size, and a child that skipped it is to inherit in full. Even
  /// an even scale must then go, or the child would have to be keyed against it.
  [[nodiscard]] bool is_kept_from_a_child(const ClipKeys& keys, NodeId node) const {
    const auto skips = [&](NodeId child) { return keys.at(child, 0).inherit == Inherit::skip_parent; };
    const auto is_scaled = [&](const Transform& values) {
      return is_off_rest(values.scale, Vec3{rest_size(node)});
    };
    return compensation_ == Compensation::baked && std::ranges::any_of(facts_.children(node), skips) &&
           std::ranges::any_of(baked_[node].old_values, is_scaled);
  }

  /// The even scale that an uneven node keeps. Keyed, it would read as a second squash; but one that hides
  /// the node must go on hiding all below it, and then there is none to hold.
  [[nodiscard]] std::optional<double> size_to_hold(NodeId node) const {
    const double size = even_part(rig_.nodes[node].rest_scale(), rig_.dimensions);
    const bool pops = std::ranges::any_of(baked_[node].old_values, [&](const Transform& values) {
      return is_popping(largest_size(values.scale, rig_.dimensions), size);
    });
    return pops || size == 0 ? std::nullopt : std::optional(size);
  }

  void bake_sample(NodeId id, std::size_t sample, const Mat3& own_axes, const Pivots& pivots,
                   bool gives_up_scale, std::optional<double> held_size) {
    const Node& node = rig_.nodes[id];
    BakedNode& baked = baked_[id];
    const Transform& old = baked.old_values[sample];
    const Local local = unskewed_local(node, old, node.pivots == no_id ? nullptr : &pivots);
    const bool is_top = node.parent == no_id || baked_[node.parent].left_over.empty();
    const HandedDown parent = is_top ? HandedDown{} : baked_[node.parent].handed_down[sample];

    Transform values = old;
    const Vec3 mirror = signs(old.scale);
    const double size =
        (gives_up_scale ? held_size : std::nullopt).value_or(largest_size(old.scale, rig_.dimensions));
    Vec3 uneven{1.0};
    if (gives_up_scale && size > 0) {
      uneven = glm::max(glm::abs(old.scale) / size, least_axis_share);
      values.scale = mirror * size;
      if (rig_.dimensions == 2) {
        uneven.z = 1;
        values.scale.z = old.scale.z;
      }
    }
    // A node that compensates divides its parent's scale out before its turn, and takes some back after it.
    const bool compensates = !is_top && compensates_scale(old.inherit);
    const bool skips = compensates && old.inherit == Inherit::skip_parent;
    const Vec3 undone = compensates ? parent.total : Vec3{1.0};
    const Vec3 received = skips ? parent.received : undone;
    const Mat3 axes =
        scale_columns(parent.new_from_old.linear * scale_rows(1.0 / undone, local.turn) * own_axes,
                      received * mirror * uneven);
    const Mat3 square = square_basis(axes, axes_.at(id));
    const Mat3 left_over = glm::transpose(square) * axes;
    const Vec3 stretch = facts_.children(id).empty() ? diagonal_of(left_over) : Vec3{1.0};
    values.scale *= stretch;

    const double skipped_size = skips && parent.size > 0 ? parent.size : 1;
    Mat3 turn = scale_rows(signs(undone), scale_columns(square, signs(received) * mirror));
    if (compensates && compensation_ == Compensation::baked) {
      values.inherit = Inherit::full;
      values.scale *= signs(undone * received) / skipped_size;
      turn = scale_columns(square, signs(undone * received) * mirror);
    }
    set_turn(id, sample, pivots, turn, values);

    const Vec3& joint = pivots.rotation_pivot;
    values.translation = parent.new_from_old * local.origin +
                         size / skipped_size * ((axes - scale_columns(square, stretch)) * joint) -
                         pivot_shift(pivots, turn, values.scale);
    if (glm::distance(values.translation, old.translation) <
        1e-9 * (glm::length(local.origin) + glm::length(joint))) {
      values.translation = old.translation;  // it was only rounded, on its way through the pivots
    }
    baked.values.push_back(values);
    baked.left_over.push_back(left_over);
    const Vec3 own_received = is_top ? signs(rest_.nodes[id].received_scale) : received;
    baked.handed_down.push_back(
        {about(joint, left_over), size, own_received, own_received * mirror * uneven});
  }

  /// `turn` is the node's whole one, with its fixed turns.
  void set_turn(NodeId id, std::size_t sample, const Pivots& pivots, const Mat3& turn,
                Transform& values) const {
    const Mat3 own = glm::transpose(rotation_from_euler(pivots.pre_rotation_deg)) * turn *
                     rotation_from_euler(pivots.post_rotation_deg);
    values.rotation = quat_from_rotation(own);
    const std::optional<EulerOrder>& order = rig_.nodes[id].euler_order;
    if (!order) return;
    const BakedNode& baked = baked_[id];
    const Vec3 so_far_deg =
        sample == 0 ? Vec3{0.0} : baked.values[sample - 1].euler_deg - baked.old_values[sample - 1].euler_deg;
    values.euler_deg = angles_for(own, *order, values.euler_deg, values.euler_deg + so_far_deg);
  }

  [[nodiscard]] bool needs_leaf(NodeId node) const {
    return (holdings_[node].skins || holdings_[node].holds_rigidly) && !facts_.children(node).empty() &&
           std::ranges::any_of(baked_[node].left_over, [](const Mat3& left_over) {
             return is_off_rest(diagonal_of(left_over), Vec3{1.0});
           });
  }

  void add_leaf(NodeId parent, const Vec3& scale) {
    const Leaf& leaf = leaves_[parent] = {static_cast<NodeId>(new_rest_.size()), holdings_[parent].leaf_name};
    leaf_parents_.push_back(parent);
    new_rest_.push_back({.scale = scale});
    rig_edits_.push_back(
        {AddLeaf{
             .parent = parent, .name = leaf.name, .scale = scale, .scaling_pivot = joint_point(rig_, parent)},
         fmt::format("move the geometry of {} to the new leaf {}", rig_.nodes[parent].name, leaf.name)});
  }

  void key_leaf(std::size_t clip, const Samples& samples, const BakedNode& parent, const Leaf& leaf) {
    std::vector<Transform> values;
    values.reserve(parent.left_over.size());
    for (const Mat3& left_over : parent.left_over) values.push_back({.scale = diagonal_of(left_over)});
    const auto is_at_rest = [&](const Transform& each) {
      return is_same_value(Property::scale, each, new_rest_[leaf.id]);
    };
    if (!std::ranges::all_of(values, is_at_rest)) {
      set_track(clip, baked_track(Property::scale, leaf.id, samples, values), leaf.name, false);
    }
  }

  void set_track(std::size_t clip, Track track, const std::string& node_name, bool was_keyed) {
    if (!was_keyed) {
      NewTrack& added = new_tracks_[{track.target, track.property}];
      added.node_name = node_name;
      added.clips.insert(clip);
    }
    track_edits_.push_back(track_edit(rig_, clip, std::move(track), "bake", node_name));
  }

  const KeyedAxes& keyed_axes_;
  Compensation compensation_;
  const RigFacts& facts_;
  const Rig& rig_;
  std::span<const Holding> holdings_;
  Pose rest_;
  std::vector<bool> was_uneven_;  // by node, in anything that has been baked
  std::vector<NodeId> nodes_;     // parents first
  std::map<NodeId, int> axes_;
  std::vector<BakedNode> baked_;      // by node, for the latest clip; empty outside `nodes_`
  std::vector<Transform> new_rest_;   // by node, then by leaf
  std::map<NodeId, Leaf> leaves_;     // by parent
  std::vector<NodeId> leaf_parents_;  // by leaf
  std::map<std::pair<NodeId, Property>, NewTrack> new_tracks_;
  std::vector<Edit> rig_edits_;
  std::vector<Edit> track_edits_;
};

}  // namespace

std::vector<Edit> rebake(const RepairInput& input, std::span<const NodeId> tops,
                         std::optional<std::size_t> clip, const KeyedAxes& keyed_axes,
                         Compensation compensation) {
  Rebaker rebaker(input, tops, keyed_axes, compensation);
  if (!clip) rebaker.square_rest_pose();
  for (const std::size_t each : clip ? std::vector{*clip} : all_clips(input.rig)) rebaker.rebake_clip(each);
  return rebaker.finish();
}

}  // namespace riglint
