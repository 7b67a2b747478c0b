#include "simulate/godot/import_clip.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "simulate/godot/clip_names.hpp"
#include "simulate/godot/keys.hpp"
#include "simulate/godot/sample_times.hpp"
#include "simulate/godot/transforms.hpp"
#include "simulate/keys.hpp"
#include "support/capacity.hpp"

namespace riglint::importer {
namespace {

/// All that Godot keys of a node.
constexpr std::array channels{Property::translation, Property::rotation, Property::scale};

Value value_of(const double* numbers, std::size_t width) {
  Value value{0.0F};
  for (std::size_t i = 0; i < width; ++i) {
    value[static_cast<int>(i)] = static_cast<float>(std::clamp(numbers[i], -1e30, 1e30));
  }
  return value;
}

Value value_of(const Local& local, Property channel) {
  if (channel != Property::rotation) {
    return value_of(channel == Property::scale ? &local.scale.x : &local.origin.x, 3);
  }
  const Quat turn = quat_from_rotation(local.turn);
  return value_of(&turn.x, 4);
}

/// Where a glTF track is sampled. Without trimming, keys before time 0 are cut off.
TimeSpan sampled_span(const Track& track, const Clip& clip, const ImportSettings& settings) {
  const TimeSpan keyed = track.keyed_so_far.value_or(imported_span(clip, settings));
  return {settings.trims ? keyed.start_s : 0, std::max(keyed.end_s, 0.0)};
}

/// Reads a glTF curve at rising times, in 32 bits.
class CurveReader {
 public:
  CurveReader(const Curve& curve, bool keeps_tangents)
      : curve_(curve),
        kind_(curve.is_quaternion ? KeyTrack::Kind::rotation : KeyTrack::Kind::vector),
        follows_spline_(curve.interpolation == Interpolation::cubic && keeps_tangents) {}

  Value at(double exact_s) {
    const double time_s = static_cast<float>(exact_s);
    const std::vector<double>& times_s = curve_.times_s;
    if (follows_spline_) {
      std::array<double, 4> numbers{};
      evaluate(curve_, time_s, numbers);
      const Value value = value_of(numbers.data(), curve_.width);
      return curve_.is_quaternion ? normalised(value) : value;
    }
    while (key_ + 1 < times_s.size() && times_s[key_ + 1] <= time_s) ++key_;
    if (key_ + 1 == times_s.size() || time_s < times_s[0] || curve_.interpolation == Interpolation::step) {
      return value(key_);
    }
    const double share = (time_s - times_s[key_]) / (times_s[key_ + 1] - times_s[key_]);
    return blend(kind_, value(key_), value(key_ + 1), static_cast<float>(share));
  }

 private:
  [[nodiscard]] Value value(std::size_t key) const {
    return value_of(&curve_.values[key * curve_.width], curve_.width);
  }

  const Curve& curve_;
  KeyTrack::Kind kind_;
  bool follows_spline_;
  std::size_t key_ = 0;
};

/// Turns one clip's keys into Godot's tracks.
class ClipImporter {
 public:
  ClipImporter(const Rig& rig, const Clip& clip, const ImportSteps& steps, const Channels& at_rest)
      : rig_(rig),
        clip_(clip),
        settings_(*import_settings_for(rig, &clip)),
        steps_(steps),
        span_(imported_span(clip, settings_)),
        loops_(has(ImportQuirk::loop_blend) && loops_in_godot(clip.name_in_file(), settings_)),
        metres_per_unit_((settings_.is_fbx ? rig.metres_per_unit : 1) * settings_.root_scale),
        scratch_(at_rest),
        imported_{static_cast<const ClipHeader&>(clip)} {}

  Clip run() && {
    imported_.float32_times = false;
    std::vector<bool> is_morph_weight(rig_.parameters.size());
    for (const Part& part : rig_.parts) {
      for (const ParameterId weight : part.morph_parameters) {
        if (weight != no_id) is_morph_weight[weight] = true;
      }
    }
    std::map<NodeId, Clip> by_node;  // what must be read together, to give a node's transform
    for (const Track& track : clip_.tracks) {
      if (is_of_a_transform(track) && is_as_godot_holds_it(track)) {
        add_as_it_is(track);
      } else if (is_of_a_transform(track)) {
        by_node[track.target].tracks.push_back(track);
      } else if (track.property == Property::parameter && is_morph_weight[track.target]) {
        add_weights(track);
      } else {
        imported_.tracks.push_back(track);
      }
    }
    for (const Layer& layer : clip_.layers) split_layer(layer, by_node);
    for (const auto& [node, keys] : by_node) add_baked(node, keys);
    return std::move(imported_);
  }

 private:
  [[nodiscard]] bool has(ImportQuirk quirk) const { return steps_.quirks.contains(quirk); }

  [[nodiscard]] bool is_dropped(Property channel) const {
    return has(ImportQuirk::dropped_tracks) && settings_.tracks_of(channel) == Tracks::dropped;
  }

  [[nodiscard]] bool is_as_godot_holds_it(const Track& track) const {
    const Node& node = rig_.nodes[track.target];
    return !settings_.is_fbx && !node.euler_order && node.pivots == no_id && clip_.layers.empty() &&
           track.curve.width >= 3;
  }

  void split_layer(const Layer& layer, std::map<NodeId, Clip>& by_node) {
    const Layer empty{layer.blend, layer.weight, layer.multiplies_scale, layer.composes_rotation};
    std::map<NodeId, Layer> parts;
    for (const Track& track : layer.tracks) {
      parts.try_emplace(is_of_a_transform(track) ? track.target : no_id, empty)
          .first->second.tracks.push_back(track);
    }
    for (auto& [node, part] : parts) {
      (node == no_id ? imported_ : by_node[node]).layers.push_back(std::move(part));
    }
  }

  /// The times at which to read a track that is to be exact on the frames, once it is moved `early_s`.
  [[nodiscard]] std::vector<double> frame_times_s(const TimeSpan& span, double early_s = 0) const {
    std::vector<double> times_s{span.start_s};
    for (std::size_t i = 0; i < steps_.exact_on->size(); ++i) {
      const double time_s = steps_.exact_on->time_s(i) + early_s;
      if (time_s > span.start_s && time_s < span.end_s) times_s.push_back(time_s);
    }
    times_s.push_back(span.end_s);
    return times_s;
  }

  [[nodiscard]] std::vector<double> gltf_times_s(const TimeSpan& span, double early_s = 0) const {
    return steps_.exact_on != nullptr ? frame_times_s(span, early_s) : even_times_s(span, settings_.fps);
  }

  /// `times_s` are those of `add_baked_times`, in any order.
  [[nodiscard]] std::vector<double> fbx_times_s(std::vector<double> times_s) const {
    if (times_s.empty()) return {span_.start_s};
    std::ranges::sort(times_s);
    times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
    if (steps_.exact_on == nullptr || times_s.size() == 1) return times_s;
    if (!has(ImportQuirk::extrapolation) && !has(ImportQuirk::loop_blend)) return frame_times_s(span_);
    return frame_times_s({times_s.front(), std::clamp(span_.end_s, times_s.front(), times_s.back())});
  }

  void add_as_it_is(const Track& track) {
    if (is_dropped(track.property)) return;
    const Curve& curve = track.curve;
    if (curve.times_s.size() == 1) return imported_.tracks.push_back(track);
    const TimeSpan span = sampled_span(track, clip_, settings_);
    const double early_s = has(ImportQuirk::trimming) ? span.start_s - span_.start_s : 0;
    CurveReader reader(curve, !curve.is_quaternion || !has(ImportQuirk::tangents));
    KeyTrack keys{.is_stepped = curve.interpolation == Interpolation::step};
    for (const double time_s : gltf_times_s(span, early_s)) {
      keys.add(time_s - early_s - span_.start_s, reader.at(time_s));
    }
    finish(track.property, track.target, std::move(keys));
  }

  /// Straight and stepped glTF weights keep their own keys.
  void add_weights(const Track& track) {
    const Curve& curve = track.curve;
    std::vector<double> times_s;
    if (settings_.is_fbx) {
      add_baked_times(curve, false, settings_.fps, times_s);
      times_s = fbx_times_s(std::move(times_s));
    } else {
      const bool is_cubic = curve.interpolation == Interpolation::cubic;
      times_s = is_cubic ? gltf_times_s(sampled_span(track, clip_, settings_)) : curve.times_s;
    }
    spend(times_s.size() * curve.width);
    std::vector<KeyTrack> weights(
        curve.width, {.is_stepped = !settings_.is_fbx && curve.interpolation == Interpolation::step});
    std::vector<double> numbers(curve.width);
    for (const double time_s : times_s) {
      evaluate(curve, time_s, numbers);
      for (std::size_t i = 0; i < curve.width; ++i) {
        weights[i].add(time_s - span_.start_s, value_of(&numbers[i], 1));
      }
    }
    for (std::uint32_t i = 0; i < curve.width; ++i) {
      finish(Property::parameter, track.target + track.first_component + i, std::move(weights[i]));
    }
  }

  /// With a pivot off its origin, a node's position also follows its turn and its scale.
  [[nodiscard]] std::vector<double> baked_times_s(NodeId node, const Clip& keys, Property channel) const {
    const Pivots none;
    const Pivots& pivots = rig_.nodes[node].pivots == no_id ? none : rig_.pivots[rig_.nodes[node].pivots];
    const bool follows_all =
        channel == Property::translation &&
        (pivots.rotation_pivot != imported_origin(rig_, node) || pivots.scaling_offset != Vec3{0.0} ||
         glm::distance(pivots.scaling_pivot, pivots.rotation_pivot) > same_pivot);
    std::vector<double> times_s;
    for_each_transform_track(keys, [&](const Track& track) {
      const Property own = channel_of(track.property);
      if (own != channel && !follows_all) return;
      if (!settings_.is_fbx) {
        times_s = gltf_times_s(sampled_span(track, clip_, settings_));
      } else {
        add_baked_times(track.curve, own != channel || own == Property::rotation, settings_.fps, times_s);
      }
    });
    if (!settings_.is_fbx) return times_s;
    for (const Layer& layer : keys.layers) {
      if (layer.weight.times_s.size() > 1) add_baked_times(layer.weight, true, settings_.fps, times_s);
    }
    return fbx_times_s(std::move(times_s));
  }

  /// Euler angles, pivots and layers become a plain position, rotation and scale. An FBX node that has any
  /// keys gets all three.
  void add_baked(NodeId id, const Clip& keys) {
    const Node& node = rig_.nodes[id];
    for (const Property channel : channels) {
      if (is_dropped(channel)) continue;
      KeyTrack track;
      for (const double time_s : baked_times_s(id, keys, channel)) {
        scratch_.nodes[id] = node.rest;
        if (node.pivots != no_id) scratch_.pivots[node.pivots] = rig_.pivots[node.pivots];
        apply_keys(rig_, keys, time_s, scratch_);
        Value value = value_of(imported_local(rig_, scratch_, id), channel);
        if (channel == Property::rotation && !track.keys.empty() && dot(value, track.keys.back().value) < 0) {
          value = -value;
        }
        track.add(time_s - span_.start_s, value);
      }
      if (!track.keys.empty()) finish(channel, id, std::move(track));
    }
  }

  void spend(std::size_t values) {
    values_ += static_cast<double>(values);
    capacity::require(values_, capacity::key_values, "Godot's import of a clip");
  }

  /// `track` is in Godot's time, which starts at 0.
  void finish(Property property, std::uint32_t target, KeyTrack track) {
    const bool is_rotation = property == Property::rotation;
    const bool is_weight = property == Property::parameter;
    if (is_rotation || is_weight) track.kind = is_weight ? KeyTrack::Kind::weight : KeyTrack::Kind::rotation;
    std::vector<Key>& keys = track.keys;
    if (steps_.optimises && settings_.optimises) {
      OptimiserLimits limits = settings_.limits;
      if (property == Property::translation) limits.precision /= metres_per_unit_;
      optimise(track, limits);
    }
    // Keys past the clip's end are never played, not even as the goal of the one before.
    const double length_s = span_.end_s - span_.start_s;
    while (keys.size() > 1 && keys.back().time_s > length_s + time_slack_s(length_s)) keys.pop_back();
    if (loops_ && keys.size() > 1) wrap(track, length_s);

    Curve curve{.width = is_weight     ? 1U
                         : is_rotation ? 4U
                                       : 3U,
                .interpolation = track.is_stepped ? Interpolation::step : Interpolation::linear,
                .is_quaternion = is_rotation};
    spend(keys.size() * curve.width);
    curve.times_s.reserve(keys.size());
    curve.values.reserve(keys.size() * curve.width);
    for (const Key& key : keys) {
      curve.times_s.push_back(span_.start_s + key.time_s - (track.is_stepped ? time_slack_s(key.time_s) : 0));
      for (int i = 0; i < static_cast<int>(curve.width); ++i) curve.values.push_back(key.value[i]);
    }
    imported_.tracks.push_back({property, target, 0, std::move(curve)});
  }

  /// In a loop, the key after the last is the first.
  static void wrap(KeyTrack& track, double length_s) {
    const Key first = track.keys.front();
    const Key last = track.keys.back();
    if (last.time_s < length_s - time_slack_s(length_s) && !track.is_stepped) {
      track.keys.push_back({std::max(first.time_s, 0.0) + length_s, first.value});
    }
    if (first.time_s > time_slack_s(0)) {
      track.keys.insert(track.keys.begin(), {last.time_s - length_s, last.value});
    }
  }

  const Rig& rig_;
  const Clip& clip_;
  const ImportSettings& settings_;
  const ImportSteps& steps_;
  TimeSpan span_;
  bool loops_;
  double metres_per_unit_;
  Channels scratch_;
  Clip imported_;
  double values_ = 0;
};

}  // namespace

Clip import_clip(const Rig& rig, const Clip& clip, const ImportSteps& steps, const Channels& at_rest) {
  return ClipImporter(rig, clip, steps, at_rest).run();
}

}  // namespace riglint::importer
