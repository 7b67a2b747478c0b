#include "formats/gltf/patch_animations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/gltf/accessors.hpp"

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

void require_gltf_curve(const Curve& curve) {
  const auto is_hermite = [](const Handles& handles) {
    return std::abs(handles.out_time - Handles{}.out_time) + std::abs(handles.in_time - Handles{}.in_time) <
           1e-9;
  };
  if (!curve.segments.empty() || curve.interpolation == Interpolation::step_next ||
      !std::ranges::all_of(curve.handles, is_hermite)) {
    throw CannotPatch("glTF has no such interpolation");
  }
}

/// Gives a curve the span of the keys that it replaces, and a constant one their very times.
Curve spanning(Curve curve, const std::vector<double>& old_times_s) {
  if (curve.times_s.size() == 1) curve.interpolation = Interpolation::linear;
  if (old_times_s.empty() || curve.interpolation == Interpolation::cubic) return curve;
  const auto width = static_cast<std::ptrdiff_t>(curve.width);
  const std::vector<double> first(curve.values.begin(), curve.values.begin() + width);
  const std::vector<double> last(curve.values.end() - width, curve.values.end());
  if (curve.times_s.size() == 1) {
    curve.times_s = old_times_s;
    for (std::size_t key = 1; key < old_times_s.size(); ++key) {
      curve.values.insert(curve.values.end(), last.begin(), last.end());
    }
  }
  if (old_times_s.front() < curve.times_s.front()) {
    curve.times_s.insert(curve.times_s.begin(), old_times_s.front());
    curve.values.insert(curve.values.begin(), first.begin(), first.end());
  }
  if (old_times_s.back() > curve.times_s.back()) {
    curve.times_s.push_back(old_times_s.back());
    curve.values.insert(curve.values.end(), last.begin(), last.end());
  }
  return curve;
}

/// For a spline, each key's in-tangent, value and out-tangent. A tangent reaches its handle in a third of
/// the segment's time.
std::vector<double> output_of(const Curve& curve) {
  if (curve.interpolation != Interpolation::cubic) return curve.values;
  const std::size_t width = curve.width;
  std::vector<double> output(3 * curve.values.size());
  for (std::size_t at = 0; at < curve.values.size(); ++at) {
    const std::size_t key = at / width;
    double* value = &output[(3 * key + 1) * width + at % width];
    *value = curve.values[at];
    const double third_s =
        key + 1 < curve.times_s.size() ? (curve.times_s[key + 1] - curve.times_s[key]) / 3 : 0;
    if (third_s == 0) continue;
    value[width] = (curve.handles[at].out_value - curve.values[at]) / third_s;
    value[2 * width] = (curve.values[at + width] - curve.handles[at].in_value) / third_s;
  }
  return output;
}

}  // namespace

AnimationPatch::AnimationPatch(Patch& patch) : patch_(patch) {
  const JsonValue& root = patch.old().root();
  Rig unused;
  for (const JsonValue json : root.array_or_empty("animations")) {
    Animation& animation = animations_.emplace_back();
    const JsonValue channels = json.array_or_empty("channels");
    for (std::size_t index = 0; index < channels.size(); ++index) {
      const JsonValue channel = channels[index];
      ++animation.sampler_uses[channel.count_or("sampler", 0)];
      const std::optional<Target> target = read_target(root, channel.at("target"), unused);
      if (!target || target->is_mesh) continue;
      animation.by_node[{target->index, target->property}].push_back(
          {index, target->weight,
           item_of(json.array_or_empty("samplers"), channel.at("sampler"), "sampler")});
    }
  }
}

std::vector<double> AnimationPatch::old_numbers(const JsonValue& accessor, std::string_view type) {
  return read_numbers<double>(open_accessor(patch_.old(), accessor, type), patch_.old().budget());
}

std::size_t AnimationPatch::times_accessor(const std::vector<double>& times_s) {
  const auto [entry, is_new] = accessors_by_times_.try_emplace(times_s);
  if (!is_new) return entry->second;
  entry->second = patch_.add_accessor(times_s, 1);
  PatchJson& accessor = patch_.json()["accessors"].back();
  accessor["min"] = PatchJson::array({static_cast<float>(times_s.front())});
  accessor["max"] = PatchJson::array({static_cast<float>(times_s.back())});
  return entry->second;
}

/// The channel's sampler, or a copy of it where others use it too.
PatchJson& AnimationPatch::own_sampler(std::size_t animation, std::size_t channel) {
  PatchJson& json = patch_.json()["animations"][animation];
  PatchJson& samplers = json["samplers"];
  PatchJson& reference = json["channels"][channel]["sampler"];
  const auto index = reference.get<std::size_t>();
  int& uses = animations_[animation].sampler_uses[index];
  if (uses <= 1) return samplers[index];
  --uses;
  reference = samplers.size();
  samplers.push_back(PatchJson(samplers[index]));
  return samplers.back();
}

void AnimationPatch::set_keys(std::size_t animation, std::size_t node, Property property,
                              const Curve& curve) {
  require_gltf_curve(curve);
  std::vector<Channel>& channels = animations_[animation].by_node[{node, property}];
  if (channels.empty()) {
    PatchJson& json = patch_.json()["animations"][animation];
    channels.push_back({.index = json.contains("channels") ? json["channels"].size() : 0});
    const std::size_t sampler = json.contains("samplers") ? json["samplers"].size() : 0;
    json["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path_of(property)}}}});
    json["samplers"].push_back(PatchJson::object());
  }
  for (const Channel& channel : channels) {
    std::vector<double> old_times_s;
    if (channel.old_sampler) old_times_s = old_numbers(channel.old_sampler->at("input"), "SCALAR");
    const Curve keys = spanning(curve, old_times_s);
    const std::size_t input = channel.old_sampler && keys.times_s == old_times_s
                                  ? channel.old_sampler->at("input").count()
                                  : times_accessor(keys.times_s);
    const std::size_t output = patch_.add_accessor(output_of(keys), keys.width);
    PatchJson& sampler = own_sampler(animation, channel.index);
    sampler["input"] = input;
    sampler["interpolation"] = interpolation_name(keys.interpolation);
    sampler["output"] = output;
  }
}

void AnimationPatch::hold_weight(std::size_t animation, std::size_t node, std::size_t weight, double value) {
  const std::vector<Channel>& channels = animations_[animation].by_node[{node, Property::parameter}];
  if (channels.empty()) throw CannotPatch("the weight is keyed on a mesh, which other nodes may show too");
  for (const Channel& channel : channels) {
    if (!channel.old_sampler || channel.weight.value_or(weight) != weight) continue;
    const JsonValue& sampler = *channel.old_sampler;
    const bool is_spline = sampler.string_or("interpolation", "") == "CUBICSPLINE";
    const std::size_t slots = old_numbers(sampler.at("input"), "SCALAR").size() * (is_spline ? 3 : 1);
    std::vector<double> output = old_numbers(sampler.at("output"), "SCALAR");
    for (std::size_t slot = 0; slot < slots; ++slot) {
      output.at(slot * (output.size() / slots) + (channel.weight ? 0 : weight)) =
          is_spline && slot % 3 != 1 ? 0 : value;
    }
    const std::size_t accessor = patch_.add_accessor(output, 1);
    own_sampler(animation, channel.index)["output"] = accessor;
  }
}

void AnimationPatch::move_weights(std::size_t from_node, std::size_t to_node) {
  for (std::size_t animation = 0; animation < animations_.size(); ++animation) {
    for (const Channel& channel : animations_[animation].by_node[{from_node, Property::parameter}]) {
      PatchJson& target = patch_.json()["animations"][animation]["channels"][channel.index]["target"];
      if (target.contains("node") && target["path"] == "weights") {
        target["node"] = to_node;
        continue;
      }
      target["extensions"]["KHR_animation_pointer"]["pointer"] = fmt::format(
          "/nodes/{}/weights{}", to_node, channel.weight ? fmt::format("/{}", *channel.weight) : "");
    }
  }
}

}  // namespace riglint::gltf
