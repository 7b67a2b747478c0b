#include "formats/gltf/animations.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/frame_rate.hpp"
#include "formats/gltf/targets.hpp"
#include "support/text.hpp"

namespace riglint::gltf {
namespace {

std::string_view accessor_type_of(Property property) {
  if (property == Property::parameter) return "SCALAR";
  return property == Property::rotation ? "VEC4" : "VEC3";
}

Interpolation interpolation_of(const JsonValue& sampler) {
  const std::string_view name = sampler.string_or("interpolation", "LINEAR");
  if (name == "LINEAR") return Interpolation::linear;
  if (name == "STEP") return Interpolation::step;
  if (name == "CUBICSPLINE") return Interpolation::cubic;
  sampler.at("interpolation").fail(fmt::format("unknown interpolation \"{}\"", name));
}

void normalise_quaternions(std::vector<double>& values, const JsonValue& accessor) {
  for (std::size_t at = 0; at < values.size(); at += 4) {
    double* q = &values[at];
    const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length == 0) {
      accessor.fail(
          fmt::format("rotation key {} is all zeros, which is no rotation; export the file again", at / 4));
    }
    for (int i = 0; i < 4; ++i) q[i] /= length;
  }
}

/// The values of a spline's keys, each of which is stored as an in-tangent, a value and an out-tangent.
std::vector<double> spline_values(std::span<const double> output, std::size_t width) {
  std::vector<double> values;
  values.reserve(output.size() / 3);
  for (std::size_t at = width; at < output.size(); at += 3 * width) {
    values.insert(values.end(), &output[at], &output[at] + width);
  }
  return values;
}

/// A Hermite tangent, which is per second, puts its Bezier handle a third of the segment along it.
std::vector<Handles> spline_handles(std::span<const double> output, const Curve& curve) {
  const std::size_t width = curve.width;
  std::vector<Handles> handles(curve.values.size());
  for (std::size_t key = 0; key + 1 < curve.times_s.size(); ++key) {
    const double third_s = (curve.times_s[key + 1] - curve.times_s[key]) / 3;
    for (std::size_t i = 0; i < width; ++i) {
      const std::size_t at = key * width + i;
      handles[at].out_value = curve.values[at] + third_s * output[(3 * key + 2) * width + i];
      handles[at].in_value = curve.values[at + width] - third_s * output[(3 * key + 3) * width + i];
    }
  }
  return handles;
}

Curve make_curve(const std::vector<double>& times_s, std::vector<double> output, Curve curve,
                 const JsonValue& accessor) {
  if (curve.interpolation == Interpolation::cubic) {
    curve.times_s = times_s;
    curve.values = spline_values(output, curve.width);
    if (curve.is_quaternion) normalise_quaternions(curve.values, accessor);
    curve.handles = spline_handles(output, curve);
    return curve;
  }
  // Exporters bake every channel of every bone, and most never change.
  if (std::equal(output.data() + curve.width, output.data() + output.size(), output.data())) {
    curve.times_s = {times_s.front()};
    curve.values.assign(output.data(), output.data() + curve.width);
  } else {
    curve.times_s = times_s;
    curve.values = std::move(output);
  }
  if (curve.is_quaternion) normalise_quaternions(curve.values, accessor);
  return curve;
}

/// An animation's channels. Until `bind_weights`, the target of a track of morph weights is the node's index
/// in the file.
struct Keyed {
  std::vector<Track> of_meshes;  // these play first, so that a node's own keys win
  std::vector<Track> of_nodes;
  KeyTimes key_times;
};

/// From 0, or from a key before it, to the last key.
void set_span(const KeyTimes& key_times, Clip& clip) {
  if (!key_times.empty()) clip.end_s = key_times.front().back();
  for (const std::span<const double> times_s : key_times) {
    clip.start_s = std::min(clip.start_s, times_s.front());
    clip.end_s = std::max(clip.end_s, times_s.back());
  }
}

/// Each track comes with the span of its own keys, and leaves with `Track::keyed_so_far`.
void widen_spans(std::vector<Track>& tracks, std::span<const NodeLink> links) {
  std::map<NodeId, std::size_t> turns;  // by node, in the order of their first channels
  std::vector<TimeSpan> spans;
  const auto turn_of = [&](const Track& track) {
    const NodeId node = track.property == Property::parameter ? links[track.target].id : track.target;
    return turns.try_emplace(node, turns.size()).first->second;
  };
  const auto widen = [](TimeSpan& span, const TimeSpan& by) {
    span = {std::min(span.start_s, by.start_s), std::max(span.end_s, by.end_s)};
  };
  for (const Track& track : tracks) {
    const TimeSpan own = track.keyed_so_far.value_or(TimeSpan{});
    const std::size_t turn = turn_of(track);
    if (turn == spans.size()) spans.push_back(own);
    widen(spans[turn], own);
  }
  for (std::size_t turn = 1; turn < spans.size(); ++turn) widen(spans[turn], spans[turn - 1]);
  for (Track& track : tracks) track.keyed_so_far = spans[turn_of(track)];
}

class AnimationReader {
 public:
  AnimationReader(Buffers& buffers, std::span<const NodeLink> links, Rig& rig)
      : buffers_(buffers), links_(links), rig_(rig), times_by_accessor_(buffers.accessors().size()) {}

  /// Also gives the distinct lists of key times that the clip uses.
  Clip read_clip(const JsonValue& animation, KeyTimes& key_times) {
    Keyed keyed;
    const JsonValue samplers = animation.array_or_empty("samplers");
    const JsonValue channels = animation.array_or_empty("channels");
    keyed.of_nodes.reserve(channels.size());
    for (const JsonValue channel : channels) {
      if (const std::optional<Target> target = read_target(buffers_.root(), channel.at("target"), rig_)) {
        add_channel(item_of(samplers, channel.at("sampler"), "sampler"), *target, keyed);
      }
    }
    widen_spans(keyed.of_nodes, links_);
    Clip clip{{.name = std::string(name_of(animation)), .float32_times = true, .ends_on_last_key = true},
              std::move(keyed.of_nodes)};
    clip.tracks.insert(clip.tracks.begin(), std::move_iterator(keyed.of_meshes.begin()),
                       std::move_iterator(keyed.of_meshes.end()));
    key_times = std::move(keyed.key_times);
    set_span(key_times, clip);
    return clip;
  }

 private:
  void add_channel(const JsonValue& sampler, const Target& target, Keyed& out) {
    const std::vector<double>& times_s = read_times(sampler.at("input"));
    if (times_s.empty()) return;
    buffers_.budget().spend(times_s.size(), sizeof(double), sampler);
    // Channels that change and channels that do not take turns, each kind with its own list of times.
    const auto latest = std::span(out.key_times).last(std::min<std::size_t>(out.key_times.size(), 2));
    if (std::ranges::none_of(
            latest, [&](std::span<const double> seen) { return std::ranges::equal(seen, times_s); })) {
      out.key_times.emplace_back(times_s);
    }
    if (!target.is_mesh) return add_track(sampler, times_s, target, target.index, out.of_nodes);
    for (const std::size_t node : nodes_with_weights_of(target.index)) {
      buffers_.budget().spend(1, sizeof(Track), sampler);
      add_track(sampler, times_s, target, node, out.of_meshes);
    }
  }

  /// The nodes that show a mesh, and have no weights of their own in place of its.
  const std::vector<std::size_t>& nodes_with_weights_of(std::size_t mesh) {
    if (nodes_by_mesh_.empty()) {
      nodes_by_mesh_.resize(buffers_.root().array_or_empty("meshes").size());
      const JsonValue nodes = buffers_.root().array_or_empty("nodes");
      for (std::size_t node = 0; node < links_.size(); ++node) {
        if (links_[node].weight_count == 0 || nodes[node].find("weights")) continue;
        nodes_by_mesh_[nodes[node].at("mesh").index(nodes_by_mesh_.size(), "mesh")].push_back(node);
      }
    }
    return nodes_by_mesh_[mesh];
  }

  const std::vector<double>& read_times(const JsonValue& reference) {
    std::vector<double>& times_s = times_by_accessor_[reference.index(times_by_accessor_.size(), "accessor")];
    if (!times_s.empty()) return times_s;
    const Accessor accessor = open_accessor(buffers_, reference, "SCALAR");
    times_s = read_numbers<double>(accessor, buffers_.budget());
    if (!std::ranges::all_of(times_s, [](double time_s) { return std::isfinite(time_s); })) {
      accessor.json.fail("a key's time is not finite");
    }
    if (!std::ranges::is_sorted(times_s)) accessor.json.fail("its keys are out of order in time");
    // A clip of one frame may have its first and last key at 0, and then says so.
    const JsonValue stated_last = accessor.json.array_or_empty("max");
    if (times_s.size() > 1 && times_s.front() == 0 && times_s.back() == 0 &&
        (stated_last.size() == 0 || stated_last[0].number() != 0)) {
      accessor.json.fail("its key times are all zero, so the file is damaged; export it again");
    }
    return times_s;
  }

  void add_track(const JsonValue& sampler, const std::vector<double>& times_s, const Target& target,
                 std::size_t node, std::vector<Track>& out) {
    const NodeLink& link = links_[node];
    if (link.id == no_id) return;
    const Accessor output = open_accessor(buffers_, sampler.at("output"), accessor_type_of(target.property));
    Curve curve{.width = output.elements.width,
                .interpolation = interpolation_of(sampler),
                .is_quaternion = target.property == Property::rotation};
    const std::size_t slots = times_s.size() * (curve.interpolation == Interpolation::cubic ? 3 : 1);
    const bool is_weights = target.property == Property::parameter;
    if (is_weights && !target.weight) {
      curve.width = link.weight_count != 0 ? link.weight_count : output.elements.count / slots;
      if (curve.width == 0) return;
    } else if (is_weights && link.weight_count != 0 && *target.weight >= link.weight_count) {
      sampler.fail(fmt::format("it keys weight {} of \"{}\", which has {}", *target.weight,
                               rig_.nodes[link.id].name, counted(link.weight_count, "morph target")));
    }
    const std::size_t needed = slots * curve.width / output.elements.width;
    if (output.elements.count != needed) {
      sampler.fail(fmt::format("its {} key times need {} output values, but it has {}", times_s.size(),
                               needed, output.elements.count));
    }
    key_values_ += static_cast<double>(slots * curve.width);
    require_capacity(key_values_, capacity::key_values, sampler);
    out.push_back({.property = target.property,
                   .target = is_weights ? static_cast<std::uint32_t>(node) : link.id,
                   .first_component = static_cast<std::uint32_t>(target.weight.value_or(0)),
                   .curve = make_curve(times_s, read_numbers<double>(output, buffers_.budget()),
                                       std::move(curve), output.json),
                   .keyed_so_far = TimeSpan{times_s.front(), times_s.back()}});
  }

  Buffers& buffers_;
  std::span<const NodeLink> links_;
  Rig& rig_;
  std::vector<std::vector<double>> times_by_accessor_;
  std::vector<std::vector<std::size_t>> nodes_by_mesh_;
  double key_values_ = 0;
};

/// Points each track of morph weights at its parameters. A file of clips alone has no mesh to say how many
/// weights a node has, so it gets as many as its keys reach.
void bind_weights(Buffers& buffers, std::span<NodeLink> links, Rig& rig) {
  std::vector<Track*> tracks;
  std::map<std::uint32_t, std::size_t> counts;  // by the node's index in the file
  for (Clip& clip : rig.clips) {
    for (Track& track : clip.tracks) {
      if (track.property != Property::parameter) continue;
      tracks.push_back(&track);
      std::size_t& count = counts[track.target];
      count = std::max(count, std::size_t{track.first_component} + track.curve.width);
    }
  }
  const JsonValue nodes = buffers.root().array_or_empty("nodes");
  for (const auto& [node, count] : counts) {
    if (links[node].weight_count == 0) add_weights(rig, links[node], count, buffers.budget(), nodes[node]);
  }
  for (Track* track : tracks) {
    track->target = links[track->target].first_weight + std::exchange(track->first_component, 0);
  }
}

}  // namespace

void read_animations(Buffers& buffers, std::span<NodeLink> links, Rig& rig) {
  const JsonValue animations = buffers.root().array_or_empty("animations");
  AnimationReader reader(buffers, links, rig);
  std::vector<KeyTimes> key_times;
  for (const JsonValue animation : animations) {
    rig.clips.push_back(reader.read_clip(animation, key_times.emplace_back()));
  }
  bind_weights(buffers, links, rig);
  const std::vector<double> rates = infer_frame_rates(key_times);
  for (std::size_t i = 0; i < rates.size(); ++i) rig.clips[i].fps = rates[i];
}

}  // namespace riglint::gltf
