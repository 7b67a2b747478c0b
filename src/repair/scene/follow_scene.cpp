#include "repair/scene/follow_scene.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/rebake.hpp"
#include "repair/repairs/square_basis.hpp"
#include "repair/scene/keep_skew.hpp"
#include "repair/scene/local_keys.hpp"
#include "rig/scale.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// Less than this, between a node's own axes, is a solver's noise.
constexpr double least_own_skew_deg = 0.1;
/// What is left of an axis that was scaled away, where the node must still place its children.
constexpr double vanished_share = 1e-4;
constexpr std::array followed_properties{Property::translation, Property::rotation, Property::scale};

/// Mirrored as `own` is, where that fits. A flat matrix has no turn to read, and keeps that of `own`.
LocalValues split_local(const Affine& local, const LocalValues& own) {
  if (!inverse(local)) {
    return {local.translation, own.turn, diagonal_of(glm::transpose(own.turn) * local.linear)};
  }
  Vec3 mirror = signs(own.scale);
  if (mirror.x * mirror.y * mirror.z * glm::determinant(local.linear) < 0) mirror.x = -mirror.x;
  const Vec3 scale = mirror * column_lengths(local.linear);
  const Mat3 axes = scale_columns(local.linear, 1.0 / scale);
  const Mat3 turn = square_basis(axes, 1);
  return {local.translation, turn, scale,
          skew_deg(axes) > least_own_skew_deg ? glm::transpose(turn) * axes : Mat3{1.0}};
}

LocalValues played_values(const Pose& pose, NodeId node) {
  const Transform& own = pose.values.nodes[node];
  return {own.translation, pose.nodes[node].local_turn, own.scale};
}

/// The export with the scene's own values, skew and all, and the edits that give the file all but that skew.
class SceneFollower {
 public:
  SceneFollower(const Rig& exported, const ShownPoses& shown) : rig_(exported), shown_(shown) {
    const RigFacts facts(exported);
    const Pose rest = Player(exported, nullptr).pose(0);
    for (NodeId node = 0; node < rig_.nodes.size(); ++node) {
      position_tolerances_.push_back(position_tolerance(facts, rest, node) / 10);
    }
    follow_rest(rest);
    for (const ShownClip& clip : shown.clips) follow_clip(clip);
    add_rest_keys();
  }

  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const KeyedAxes& axes() const { return axes_; }

  /// With later edits, whose tracks take the place of these.
  std::vector<Edit> edits_before(std::vector<Edit> later) {
    std::set<std::tuple<std::size_t, NodeId, Property>> replaced;
    for (const Edit& edit : later) {
      if (const auto* set = std::get_if<SetTrack>(&edit.change)) {
        replaced.emplace(set->clip, set->track.target, set->track.property);
      }
    }
    std::erase_if(edits_, [&](const Edit& edit) {
      const auto* set = std::get_if<SetTrack>(&edit.change);
      return set != nullptr && replaced.contains({set->clip, set->track.target, set->track.property});
    });
    std::ranges::move(later, std::back_inserter(edits_));
    return std::move(edits_);
  }

 private:
  /// By node. `played` is the export at that moment, and stands wherever the scene's matrices tell nothing.
  [[nodiscard]] std::vector<LocalValues> locals_of(const ShownPose& shown, const Pose& played) const {
    std::vector<Affine> worlds(rig_.nodes.size());
    std::ranges::transform(played.nodes, worlds.begin(), &NodePose::world);
    std::vector<bool> shows_below(worlds.size());
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const NodeId parent = rig_.nodes[shown_.nodes[i]].parent;
      worlds[shown_.nodes[i]] = shown[i];
      if (parent != no_id && inverse(shown[i])) shows_below[parent] = true;
    }
    std::vector<LocalValues> locals(worlds.size());
    for (const NodeId node : shown_.nodes) {
      if (shows_below[node] && !inverse(worlds[node])) {
        const Vec3 lengths = column_lengths(worlds[node].linear);
        const double least = vanished_share * (largest(lengths) > 0 ? largest(lengths) : 1);
        worlds[node].linear = scale_columns(played.nodes[node].turn, glm::max(lengths, least));
      }
      const NodeId parent = rig_.nodes[node].parent;
      const std::optional<Affine> parent_from_world = parent == no_id ? Affine{} : inverse(worlds[parent]);
      const LocalValues own = played_values(played, node);
      locals[node] = parent_from_world ? split_local(*parent_from_world * worlds[node], own) : own;
    }
    return locals;
  }

  [[nodiscard]] bool differs(NodeId node, Property property, const LocalValues& a,
                             const LocalValues& b) const {
    if (property == Property::scale) return is_off_rest(a.scale, b.scale) || signs(a.scale) != signs(b.scale);
    if (property == Property::rotation) return largest(column_lengths(a.turn - b.turn)) > rest_scale_noise;
    return glm::distance(a.translation, b.translation) > position_tolerances_[node];
  }

  void follow_rest(const Pose& played) {
    rest_ = locals_of(shown_.rest, played);
    for (const NodeId id : shown_.nodes) {
      const LocalValues& wanted = rest_[id];
      if (wanted.axes != Mat3{1.0}) rig_.nodes[id].baked_axes = wanted.axes;
      const auto is_off = [&](Property each) { return differs(id, each, wanted, played_values(played, id)); };
      if (std::ranges::none_of(followed_properties, is_off)) continue;
      const SetRest& set = std::get<SetRest>(edits_.emplace_back(local_rest(rig_, id, wanted)).change);
      Transform& rest = rig_.nodes[id].rest;
      rest = {wanted.translation, set.rotation.value_or(rest.rotation),
              set.euler_deg.value_or(rest.euler_deg), wanted.scale};
    }
  }

  void follow_clip(const ShownClip& clip) {
    rig_.clips[clip.clip].fps = shown_.fps;
    const std::vector<double> times_s = frame_times_s(rig_, clip, shown_.fps);
    std::map<NodeId, std::vector<LocalValues>> wanted;
    std::set<std::pair<NodeId, Property>> off;
    const Player player(rig_, &rig_.clips[clip.clip]);
    Pose played;
    for (std::size_t frame = 0; frame < times_s.size(); ++frame) {
      player.pose(times_s[frame], FrozenScales::nothing(), played);
      const std::vector<LocalValues> locals = locals_of(clip.frames[frame], played);
      for (const NodeId node : clip.moved) {
        wanted[node].push_back(locals[node]);
        for (const Property property : followed_properties) {
          if (differs(node, property, locals[node], played_values(played, node))) off.emplace(node, property);
        }
      }
    }
    for (const auto& [node, property] : off) {
      set_track(clip.clip, local_track(rig_, node, property, times_s, wanted[node]));
      keyed_afresh_.emplace(node, property);
    }
    for (const auto& [node, values] : wanted) key_axes(clip.clip, node, times_s, values);
  }

  void key_axes(std::size_t clip, NodeId node, const std::vector<double>& times_s,
                std::span<const LocalValues> values) {
    const auto is_at_rest = [&](const LocalValues& each) { return each.axes == rest_[node].axes; };
    if (std::ranges::all_of(values, is_at_rest)) return;
    rig_.nodes[node].baked_axes = rest_[node].axes;
    Curve& curve = axes_[{clip, node}] = {.width = 9, .times_s = times_s};
    for (const LocalValues& each : values) {
      for (const Vec3& axis : {each.axes[0], each.axes[1], each.axes[2]}) {
        curve.values.insert(curve.values.end(), {axis.x, axis.y, axis.z});
      }
    }
  }

  /// An engine may leave one clip's value on in the next, if that has no track for it.
  void add_rest_keys() {
    for (const ShownClip& clip : shown_.clips) {
      const std::array start_s{frame_times_s(rig_, clip, shown_.fps).front()};
      for (const auto& [node, property] : keyed_afresh_) {
        if (!std::ranges::binary_search(clip.moved, node)) continue;
        Track track = local_track(rig_, node, property, start_s, {&rest_[node], 1});
        if (std::ranges::none_of(rig_.clips[clip.clip].tracks, same_channel_as(track))) {
          set_track(clip.clip, std::move(track));
        }
      }
    }
  }

  static std::function<bool(const Track&)> same_channel_as(const Track& track) {
    return [&track](const Track& other) {
      return other.target == track.target && other.property == track.property;
    };
  }

  void set_track(std::size_t clip, Track track) {
    std::erase_if(rig_.clips[clip].tracks, same_channel_as(track));
    rig_.clips[clip].tracks.push_back(track);
    edits_.push_back({SetTrack{clip, std::move(track)}, ""});
  }

  Rig rig_;
  const ShownPoses& shown_;
  std::vector<double> position_tolerances_;  // by node
  std::vector<LocalValues> rest_;            // by node
  std::set<std::pair<NodeId, Property>> keyed_afresh_;
  KeyedAxes axes_;
  std::vector<Edit> edits_;
};

/// The topmost nodes that are ever skewed, or unevenly scaled above others; but not one under which skew is
/// to stay and comes by inheritance alone, as the file can hold that as it is.
std::vector<NodeId> scene_tops(const RigFacts& facts, std::span<const NodeId> skewed) {
  const Rig& rig = facts.rig();
  std::vector<ClipKeys> poses{ClipKeys(rig, nullptr)};
  poses.reserve(rig.clips.size() + 1);
  for (const Clip& clip : rig.clips) poses.emplace_back(rig, &clip);
  std::vector<NodeId> tops;
  std::vector<bool> is_under_one(rig.nodes.size());
  for (NodeId top = 0; top < rig.nodes.size(); ++top) {
    if (is_under_one[top] || (facts.children(top).empty() && !rig.nodes[top].baked_axes) ||
        std::ranges::none_of(poses, [&](const ClipKeys& keys) { return keys.is_uneven(top); })) {
      continue;
    }
    bool keeps_skew = false;
    bool has_own_skew = false;
    for (const NodeId node : subtree(rig, top)) {
      is_under_one[node] = true;
      keeps_skew |= std::ranges::count(skewed, node) > 0;
      has_own_skew |= rig.nodes[node].baked_axes.has_value();
    }
    if (has_own_skew || !keeps_skew) tops.push_back(top);
  }
  return tops;
}

}  // namespace

Rig follow_scene(const Rig& exported, const ShownPoses& shown, EditKinds kinds, const EditAndRead& edit,
                 ThreadPool& pool) {
  SceneFollower follower(exported, shown);
  const RigFacts facts(follower.rig());
  const std::vector<NodeId> tops = scene_tops(facts, shown.skewed);

  std::vector<bool> is_rebaked(exported.nodes.size());
  for (const NodeId top : tops) is_rebaked[top] = true;
  mark_descendants(exported, is_rebaked);
  std::vector<NodeId> to_skew = shown.skewed;
  std::erase_if(to_skew, [&](NodeId node) { return !is_rebaked[node]; });
  std::vector<Holding> holdings = find_holdings(facts);
  for (const NodeId node : to_skew) holdings[node] = {};  // so that it gets no leaf yet
  for (const NodeId node : shown.bones) holdings[node].long_axis = shown.bone_axis;

  const RigSettings settings;
  const RepairInput input{follower.rig(), facts, settings, kinds, pool, {}, holdings};
  std::vector<Edit> edits = follower.edits_before(rebake(input, tops, std::nullopt, follower.axes()));
  if (kinds.ramps_steps()) ramp_steps_together(edits);
  Rig rebaked = edit(exported, edits);
  if (to_skew.empty()) return rebaked;
  return keep_skew(exported, rebaked, to_skew, shown, edit);
}

}  // namespace riglint
