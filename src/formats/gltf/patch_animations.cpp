// Curves as glTF samplers. A sampler has one interpolation, so a curve that mixes them is written as a smooth
// one, in which each jump takes the time from one float to the next.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/patch.hpp"
#include "formats/gltf/targets.hpp"

namespace riglint::gltf {
namespace {

const char* path_of(Property property) {
  return property == Property::translation ? "translation"
         : property == Property::scale     ? "scale"
                                           : "rotation";
}

const char* interpolation_name(Interpolation interpolation) {
  return interpolation == Interpolation::cubic  ? "CUBICSPLINE"
         : interpolation == Interpolation::step ? "STEP"
                                                : "LINEAR";
}

using KeyValue = std::array<double, 4>;  // with zeros past the curve's width

/// Tangents are per second, and count only in a spline.
struct SamplerKey {
  double time_s = 0;  // that a float can hold
  KeyValue value{};
  KeyValue in_tangent{};
  KeyValue out_tangent{};
};

struct SamplerKeys {
  Interpolation interpolation = Interpolation::linear;
  std::vector<SamplerKey> keys;
};

double float_before(double time_s) {
  return std::nextafter(static_cast<float>(time_s), -std::numeric_limits<float>::infinity());
}

double float_after(double time_s) { return -float_before(-time_s); }

double dot_of(const KeyValue& a, const KeyValue& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// A tangent reaches its handle in a third of the segment's time.
void set_cubic_tangents(std::span<const Handles> handles, SamplerKey& from, SamplerKey& to) {
  const double third_s = (to.time_s - from.time_s) / 3;
  for (std::size_t i = 0; i < handles.size(); ++i) {
    if (std::abs(handles[i].out_time - Handles{}.out_time) +
            std::abs(handles[i].in_time - Handles{}.in_time) >
        1e-9) {
      throw CannotPatch("glTF has no such interpolation");
    }
    from.out_tangent[i] = (handles[i].out_value - from.value[i]) / third_s;
    to.in_tangent[i] = (to.value[i] - handles[i].in_value) / third_s;
  }
}

/// Those of a straight line, or of a steady turn by the shorter arc. A spline with these follows a quarter
/// turn to 0.01 degrees.
void set_steady_tangents(bool is_turn, SamplerKey& from, SamplerKey& to) {
  const double cosine = is_turn ? std::clamp(dot_of(from.value, to.value), -1.0, 1.0) : 1;
  const double angle = std::acos(std::abs(cosine));
  const double rate =
      (cosine < 0 ? -1 : 1) * (angle > 0 ? angle / std::sin(angle) : 1) / (to.time_s - from.time_s);
  for (std::size_t i = 0; i < from.value.size(); ++i) {
    from.out_tangent[i] = rate * (to.value[i] - cosine * from.value[i]);
    to.in_tangent[i] = rate * (cosine * to.value[i] - from.value[i]);
  }
}

/// Each key with the tangents of the segments on either side, which are flat for a step.
std::vector<SamplerKey> keys_with_tangents(const Curve& curve, bool is_turn) {
  std::vector<SamplerKey> keys(curve.times_s.size());
  for (std::size_t key = 0; key < keys.size(); ++key) {
    keys[key].time_s = static_cast<float>(curve.times_s[key]);
    std::copy_n(&curve.values[key * curve.width], curve.width, keys[key].value.begin());
    if (key == 0 || keys[key].time_s == keys[key - 1].time_s) continue;
    if (is_cubic_after(curve, key - 1)) {
      set_cubic_tangents({&curve.handles[(key - 1) * curve.width], curve.width}, keys[key - 1], keys[key]);
    } else if (interpolation_after(curve, key - 1) == Interpolation::linear) {
      set_steady_tangents(is_turn, keys[key - 1], keys[key]);
    }
  }
  return keys;
}

/// A spline does not find the shorter arc by itself. So where the curve did, keys change sign to lie on it.
void keep_to_shorter_arcs(const Curve& curve, std::vector<SamplerKey>& keys) {
  bool flips = false;
  for (std::size_t key = 1; key < keys.size(); ++key) {
    if (!is_cubic_after(curve, key - 1)) flips = dot_of(keys[key - 1].value, keys[key].value) < 0;
    if (!flips) continue;
    for (KeyValue* numbers : {&keys[key].value, &keys[key].in_tangent, &keys[key].out_tangent}) {
      for (double& number : *numbers) number = -number;
    }
  }
}

/// Adds a key beside each jump, so that times rise and no segment need be a step.
std::vector<SamplerKey> with_ramps(const Curve& curve, std::span<const SamplerKey> keys) {
  std::vector<SamplerKey> ramped;
  const auto add = [&](const SamplerKey& key) {
    if (ramped.empty() || key.time_s > ramped.back().time_s) ramped.push_back(key);
  };
  for (std::size_t key = 0; key + 1 < keys.size(); ++key) {
    SamplerKey from = keys[key];
    const SamplerKey& to = keys[key + 1];
    if (from.time_s == to.time_s) {
      // Of equal times the last counts, and the first is where the segment before them arrives.
      from.time_s = float_before(from.time_s);
      if (!ramped.empty()) add(from);
      continue;
    }
    add(from);
    if (from.value == to.value) continue;
    const Interpolation interpolation = interpolation_after(curve, key);
    if (interpolation == Interpolation::step) add({float_before(to.time_s), from.value});
    if (interpolation == Interpolation::step_next && float_after(from.time_s) < to.time_s) {
      add({float_after(from.time_s), to.value});
    }
  }
  add(keys.back());
  return ramped;
}

SamplerKeys sampler_keys(const Curve& curve, bool is_turn) {
  SamplerKeys sampler{curve.interpolation, keys_with_tangents(curve, is_turn)};
  if (curve.segments.empty() && curve.interpolation != Interpolation::step_next) return sampler;
  sampler.interpolation = Interpolation::linear;
  for (std::size_t key = 0; key < sampler.keys.size(); ++key) {
    if (is_cubic_after(curve, key)) sampler.interpolation = Interpolation::cubic;
  }
  if (is_turn && sampler.interpolation == Interpolation::cubic) keep_to_shorter_arcs(curve, sampler.keys);
  sampler.keys = with_ramps(curve, sampler.keys);
  return sampler;
}

/// Gives keys the span of those that they replace, and a single key their very times.
SamplerKeys spanning(SamplerKeys sampler, const std::vector<double>& old_times_s) {
  std::vector<SamplerKey>& keys = sampler.keys;
  if (keys.size() == 1) sampler.interpolation = Interpolation::linear;
  if (old_times_s.empty()) return sampler;
  if (keys.size() == 1) {
    keys.resize(old_times_s.size(), SamplerKey(keys.front()));
    for (std::size_t key = 0; key < keys.size(); ++key) keys[key].time_s = old_times_s[key];
  }
  if (old_times_s.front() < keys.front().time_s) {
    keys.insert(keys.begin(), {old_times_s.front(), keys.front().value});
  }
  if (old_times_s.back() > keys.back().time_s) keys.push_back({old_times_s.back(), keys.back().value});
  return sampler;
}

std::vector<double> output_of(const SamplerKeys& sampler, std::size_t width) {
  const bool is_spline = sampler.interpolation == Interpolation::cubic;
  std::vector<double> output;
  const auto add = [&](const KeyValue& value) {
    output.insert(output.end(), value.data(), value.data() + width);
  };
  for (const SamplerKey& key : sampler.keys) {
    if (is_spline) add(key.in_tangent);
    add(key.value);
    if (is_spline) add(key.out_tangent);
  }
  return output;
}

bool is_spline_sampler(const JsonValue& sampler) {
  return sampler.string_or("interpolation", "") == "CUBICSPLINE";
}

void point_at_weights(PatchJson& target, std::string_view list, std::size_t index,
                      std::optional<std::size_t> weight) {
  target["extensions"]["KHR_animation_pointer"]["pointer"] =
      fmt::format("/{}/{}/weights{}", list, index, weight ? fmt::format("/{}", *weight) : "");
}

}  // namespace

AnimationPatch::AnimationPatch(Patch& patch) : patch_(patch) {
  const JsonValue& root = patch.old().root();
  Rig unused;
  for (const JsonValue json : root.array_or_empty("animations")) {
    const std::size_t animation = sampler_uses_.size();
    std::map<std::size_t, int>& uses = sampler_uses_.emplace_back();
    const JsonValue channels = json.array_or_empty("channels");
    for (std::size_t index = 0; index < channels.size(); ++index) {
      const JsonValue channel = channels[index];
      ++uses[channel.count_or("sampler", 0)];
      const std::optional<Target> target = read_target(root, channel.at("target"), unused);
      if (!target) continue;
      (target->is_mesh ? channels_by_mesh_[target->index]
                       : channels_[{target->index, target->property, animation}])
          .push_back({animation, index, target->weight,
                      item_of(json.array_or_empty("samplers"), channel.at("sampler"), "sampler")});
    }
  }
}

/// None for a new channel.
const std::vector<double>& AnimationPatch::old_times(const Channel& channel) {
  static const std::vector<double> none;
  if (!channel.old_sampler) return none;
  const JsonValue input = channel.old_sampler->at("input");
  const auto [entry, is_new] = times_by_accessor_.try_emplace(input.count());
  if (is_new) {
    entry->second = read_numbers<double>(open_accessor(patch_.old(), input, "SCALAR"), patch_.old().budget());
  }
  return entry->second;
}

/// The channel's sampler, or a copy of it where others use it too.
PatchJson& AnimationPatch::own_sampler(const Channel& channel) {
  PatchJson& json = patch_.json()["animations"][channel.animation];
  PatchJson& samplers = json["samplers"];
  PatchJson& reference = json["channels"][channel.index]["sampler"];
  const auto index = reference.get<std::size_t>();
  int& uses = sampler_uses_[channel.animation][index];
  if (uses <= 1) return samplers[index];
  --uses;
  reference = samplers.size();
  samplers.push_back(PatchJson(samplers[index]));
  return samplers.back();
}

bool AnimationPatch::has_keys(std::size_t animation, std::size_t node, Property property) const {
  return channels_.contains({node, property, animation});
}

void AnimationPatch::set_keys(std::size_t animation, std::size_t node, Property property,
                              const Curve& curve) {
  std::vector<Channel>& channels = channels_[{node, property, animation}];
  if (channels.empty()) {
    PatchJson& json = patch_.json()["animations"][animation];
    channels.push_back({animation, json["channels"].size()});
    const std::size_t sampler = json["samplers"].size();
    json["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path_of(property)}}}});
    json["samplers"].push_back(PatchJson::object());
  }
  for (const Channel& channel : channels) {
    const SamplerKeys keys =
        spanning(sampler_keys(curve, property == Property::rotation), old_times(channel));
    std::vector<double> times_s(keys.keys.size());
    std::ranges::transform(keys.keys, times_s.begin(), &SamplerKey::time_s);
    const std::size_t input = channel.old_sampler && times_s == old_times(channel)
                                  ? channel.old_sampler->at("input").count()
                                  : patch_.add_floats(Patch::Use::times, times_s, 1);
    const std::size_t output = patch_.add_floats(
        keys.interpolation == Interpolation::cubic ? Patch::Use::spline_keys : Patch::Use::keys,
        output_of(keys, curve.width), curve.width);
    PatchJson& sampler = own_sampler(channel);
    sampler["input"] = input;
    if (keys.interpolation != Interpolation::linear || sampler.contains("interpolation")) {
      sampler["interpolation"] = interpolation_name(keys.interpolation);
    }
    sampler["output"] = output;
  }
}

void AnimationPatch::hold_weight(std::size_t animation, std::size_t node, std::size_t weight, double value) {
  if (!has_keys(animation, node, Property::parameter)) {
    throw CannotPatch("the weight is keyed on a mesh, which other nodes may show too");
  }
  for (Channel& channel : channels_[{node, Property::parameter, animation}]) {
    if (!channel.old_sampler || channel.weight.value_or(weight) != weight) continue;
    const bool is_spline = is_spline_sampler(*channel.old_sampler);
    const std::size_t slots = old_times(channel).size() * (is_spline ? 3 : 1);
    std::vector<double>& output = channel.held_output;
    if (output.empty()) {
      output = read_numbers<double>(open_accessor(patch_.old(), channel.old_sampler->at("output"), "SCALAR"),
                                    patch_.old().budget());
    }
    for (std::size_t slot = 0; slot < slots; ++slot) {
      output.at(slot * (output.size() / slots) + (channel.weight ? 0 : weight)) =
          is_spline && slot % 3 != 1 ? 0 : value;
    }
  }
}

void AnimationPatch::move_weights(std::size_t from_node, std::size_t to_node) {
  const auto end = channels_.upper_bound({from_node, Property::parameter, sampler_uses_.size()});
  for (auto entry = channels_.lower_bound({from_node, Property::parameter, 0}); entry != end; ++entry) {
    for (const Channel& channel : entry->second) {
      PatchJson& target = patch_.json()["animations"][channel.animation]["channels"][channel.index]["target"];
      if (target.contains("node") && target["path"] == "weights") {
        target["node"] = to_node;
      } else {
        point_at_weights(target, "nodes", to_node, channel.weight);
      }
    }
  }
}

void AnimationPatch::copy_weights(std::size_t from_mesh, std::size_t to_mesh) {
  for (const Channel& channel : channels_by_mesh_[from_mesh]) {
    PatchJson& channels = patch_.json()["animations"][channel.animation]["channels"];
    channels.push_back(PatchJson(channels[channel.index]));
    point_at_weights(channels.back()["target"], "meshes", to_mesh, channel.weight);
  }
}

void AnimationPatch::finish() {
  for (const auto& entry : channels_) {
    for (const Channel& channel : entry.second) {
      if (!channel.old_sampler || channel.held_output.empty()) continue;
      const Patch::Use use =
          is_spline_sampler(*channel.old_sampler) ? Patch::Use::spline_keys : Patch::Use::keys;
      const std::size_t accessor = patch_.add_floats(use, channel.held_output, 1);
      own_sampler(channel)["output"] = accessor;
    }
  }
}

}  // namespace riglint::gltf
