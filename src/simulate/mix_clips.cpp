#include "simulate/mix_clips.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

namespace riglint {
namespace {

/// A node and those below it, with the morphs, drawings, deformers and constraints that act on them.
class BodyMask {
 public:
  BodyMask(const Rig& rig, NodeId top)
      : nodes_(nodes_within(rig, top)), parameters_(rig.parameters.size(), top == no_id) {
    if (top == no_id) return;
    for (const Part& part : rig.parts) {
      for (const ParameterId weight : part.morph_parameters) add(weight, part.node);
      for_each_showing_parameter(part, [&](ParameterId id) { add(id, part.node); });
    }
    for (const Deformer& deformer : rig.deformers) add(deformer.amount, deformer.node);
    for (const Constraint& constraint : rig.constraints) {
      for (ParameterId id = constraint.first_parameter;
           id < rig.parameters.size() && rig.parameters[id].owner == constraint.name; ++id) {
        add(id, constraint.nodes.front());
      }
    }
  }

  [[nodiscard]] bool covers(const Track& track) const {
    return track.property == Property::parameter ? parameters_[track.target] : nodes_[track.target];
  }

 private:
  void add(ParameterId parameter, NodeId node) {
    if (parameter != no_id && node != no_id && nodes_[node]) parameters_[parameter] = true;
  }

  std::vector<bool> nodes_;
  std::vector<bool> parameters_;
};

/// A whole property is replaced, even by keys on one axis of it.
using Channel = std::pair<Property, std::uint32_t>;

std::vector<Channel> channels_of(const Track& track) {
  std::vector<Channel> channels(track.property == Property::parameter ? track.curve.width : 1);
  for (std::uint32_t i = 0; i < channels.size(); ++i) channels[i] = {track.property, track.target + i};
  return channels;
}

void delay(Curve& curve, double delay_s) {
  for (double& time_s : curve.times_s) time_s += delay_s;
}

}  // namespace

Clip mix_clips(const Rig& rig, const Clip& base, const Clip& over, NodeId from) {
  const BodyMask mask(rig, from);
  const double delay_s = base.start_s - over.start_s;
  Clip top = over;
  std::set<Channel> replaced;
  for_each_track_list(top, [&](std::vector<Track>& tracks) {
    std::erase_if(tracks, [&](const Track& track) { return !mask.covers(track); });
    for (Track& track : tracks) {
      delay(track.curve, delay_s);
      for (const Channel& channel : channels_of(track)) replaced.insert(channel);
    }
  });
  for (Layer& layer : top.layers) delay(layer.weight, delay_s);

  Clip mix = base;
  for_each_track_list(mix, [&](std::vector<Track>& tracks) {
    std::erase_if(tracks, [&](const Track& track) {
      return std::ranges::all_of(channels_of(track),
                                 [&](const Channel& channel) { return replaced.contains(channel); });
    });
  });
  std::ranges::move(top.tracks, std::back_inserter(mix.tracks));
  std::ranges::move(top.layers, std::back_inserter(mix.layers));
  mix.name = base.name + "+" + over.name;
  mix.end_s = std::max(base.end_s, over.end_s + delay_s);
  mix.float32_times = base.float32_times && over.float32_times && delay_s == 0;
  // It must close only if both of its clips do. A pose of one frame always does.
  if (is_known_loop(base) && (is_known_loop(over) || over.start_s == over.end_s)) {
    mix.loops = true;
  } else if (is_known_loop(mix)) {
    mix.loops = false;
  }
  return mix;
}

bool keys_anything_from(const Rig& rig, const Clip& over, NodeId from) {
  const BodyMask mask(rig, from);
  bool any = false;
  for_each_track_list(over, [&](const std::vector<Track>& tracks) {
    any = any || std::ranges::any_of(tracks, [&](const Track& track) { return mask.covers(track); });
  });
  return any;
}

}  // namespace riglint
