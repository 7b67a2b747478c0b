#include "repair/proof/mixing.hpp"

#include <cmath>

#include "repair/repairs/clip_keys.hpp"
#include "simulate/keys.hpp"

namespace riglint {
namespace {

Channels values_at(const Rig& rig, std::optional<std::size_t> clip, double time_s) {
  Channels values;
  set_rest_values(rig, values);
  if (clip) apply_keys(rig, rig.clips[*clip], time_s, values);
  return values;
}

/// A 3D engine blends the turns that Euler angles stand for, whichever angles those are.
Channels halfway(const Rig& rig, Channels a, const Channels& b) {
  for (std::size_t i = 0; i < a.nodes.size(); ++i) {
    Transform& node = a.nodes[i];
    node.translation = (node.translation + b.nodes[i].translation) / 2.0;
    node.rotation = slerp(glm::normalize(node.rotation), glm::normalize(b.nodes[i].rotation), 0.5);
    if (const std::optional<EulerOrder>& order = rig.nodes[i].euler_order; order && rig.dimensions == 3) {
      const auto turn = [&](const Vec3& deg) { return quat_from_rotation(rotation_from_euler(deg, *order)); };
      node.euler_deg = euler_deg_from_rotation(
          rotation_from_quat(slerp(turn(node.euler_deg), turn(b.nodes[i].euler_deg), 0.5)), *order);
    } else {
      node.euler_deg = (node.euler_deg + b.nodes[i].euler_deg) / 2.0;
    }
    node.scale = (node.scale + b.nodes[i].scale) / 2.0;
  }
  for (std::size_t i = 0; i < a.parameters.size(); ++i) {
    a.parameters[i] = (a.parameters[i] + b.parameters[i]) / 2;
  }
  return a;
}

/// A clip that holds these values, so that deformers act on them as on any.
Clip holding(const Rig& rig, const std::string& name, const Channels& values) {
  Clip clip{{.name = name}};
  for (NodeId node = 0; node < rig.nodes.size(); ++node) {
    const Property turn = rig.nodes[node].euler_order ? Property::euler_deg : Property::rotation;
    for (const Property property : {Property::translation, turn, Property::scale}) {
      clip.tracks.push_back(rest_track(property, node, values.nodes[node]));
    }
  }
  if (!values.parameters.empty()) {
    clip.tracks.push_back({Property::parameter, 0, 0, constant_curve(values.parameters)});
  }
  return clip;
}

/// `mixed` gives the values of either version.
template <typename Mixed>
void add_mix(const CutPair& pair, const ClipMoment& from, Mixed mixed, PoseGaps& gaps) {
  const Clip& played = pair.before.rig().clips[from.clip];
  const Clip old_mix = holding(pair.before.rig(), played.name, mixed(pair.before.rig()));
  const Clip new_mix = holding(pair.after.rig(), played.name, mixed(pair.after.rig()));
  const Player old_player(pair.before.rig(), &old_mix);
  const Player new_player(pair.after.rig(), &new_mix);
  Snapshot before(pair.before.facts(), old_player);
  Snapshot after(pair.after.facts(), new_player);
  before.take(0, FrozenScales::nothing());
  after.take(0, FrozenScales::nothing());
  gaps.add(pair, before, after, static_cast<int>(std::lround(from.time_s * played.fps)));
}

}  // namespace

PoseGaps gaps_in_blend(const CutPair& pair, const ClipMoment& from, std::optional<std::size_t> other,
                       int count) {
  const Clip* clip = other ? &pair.before.rig().clips[*other] : nullptr;
  PoseGaps gaps;
  for (int i = 0; i < (clip != nullptr ? count : 1); ++i) {
    const double time_s = clip != nullptr ? std::lerp(clip->start_s, clip->end_s, (i + 0.5) / count) : 0;
    const auto blended = [&](const Rig& rig) {
      return halfway(rig, values_at(rig, from.clip, from.time_s), values_at(rig, other, time_s));
    };
    add_mix(pair, from, blended, gaps);
  }
  return gaps;
}

PoseGaps gaps_after_cut(const CutPair& pair, const ClipMoment& from, std::size_t other) {
  const auto left_over = [&](const Rig& rig) {
    Channels values = values_at(rig, from.clip, from.time_s);
    apply_keys(rig, rig.clips[other], rig.clips[other].start_s, values);
    return values;
  };
  PoseGaps gaps;
  add_mix(pair, from, left_over, gaps);
  return gaps;
}

}  // namespace riglint
