#include "formats/gltf/animations.hpp"

#include <algorithm>
#include <cmath>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extensions.hpp"
#include "formats/gltf/frame_rate.hpp"

namespace riglint::gltf {
namespace {

std::optional<Property> property_of(std::string_view path) {
  if (path == "translation") return Property::translation;
  if (path == "rotation") return Property::rotation;
  if (path == "scale") return Property::scale;
  if (path == "weights") return Property::parameter;
  return std::nullopt;
}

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

/// Whether a KHR_animation_pointer target moves geometry, as against a colour or a camera's lens.
bool points_at_pose(const JsonValue& target) {
  const std::optional<JsonValue> pointer = extension(target, "KHR_animation_pointer");
  if (!pointer) return false;
  std::string_view path = pointer->string_or("pointer", "");
  if (!path.starts_with("/nodes/") && !path.starts_with("/meshes/")) return false;
  for (int segment = 0; segment < 2; ++segment) path.remove_prefix(std::min(path.find('/', 1), path.size()));
  return path.size() > 1 && property_of(path.substr(1, path.find('/', 1) - 1));
}

void normalise_quaternions(std::vector<double>& values) {
  for (std::size_t at = 0; at < values.size(); at += 4) {
    double* q = &values[at];
    const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length == 0) {
      q[3] = 1;
    } else {
      for (int i = 0; i < 4; ++i) q[i] /= length;
    }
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

Curve make_curve(const std::vector<double>& times_s, std::vector<double> output, Curve curve) {
  if (curve.interpolation == Interpolation::cubic) {
    curve.times_s = times_s;
    curve.values = spline_values(output, curve.width);
    if (curve.is_quaternion) normalise_quaternions(curve.values);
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
  if (curve.is_quaternion) normalise_quaternions(curve.values);
  return curve;
}

/// From 0, or from a key before it, to the last key.
void set_span(const KeyTimes& key_times, Clip& clip) {
  if (!key_times.empty()) clip.end_s = key_times.front().back();
  for (const std::span<const double> times_s : key_times) {
    clip.start_s = std::min(clip.start_s, times_s.front());
    clip.end_s = std::max(clip.end_s, times_s.back());
  }
}

class AnimationReader {
 public:
  AnimationReader(Buffers& buffers, std::span<NodeLink> links, Rig& rig)
      : buffers_(buffers), links_(links), rig_(rig), times_by_accessor_(buffers.accessors().size()) {}

  /// Also gives the distinct lists of key times that the clip uses.
  Clip read_clip(const JsonValue& animation, KeyTimes& key_times) {
    Clip clip{.name = std::string(name_of(animation)), .float32_times = true};
    const JsonValue samplers = animation.array_or_empty("samplers");
    for (const JsonValue channel : animation.array_or_empty("channels")) {
      const JsonValue target = channel.at("target");
      const std::optional<JsonValue> node = target.find("node");
      const std::optional<Property> property = property_of(target.string_or("path", ""));
      if (!node || !property) {
        skipped_pointer_ = skipped_pointer_ || points_at_pose(target);
        continue;
      }
      NodeLink& link = links_[node->index(links_.size(), "node")];
      const JsonValue sampler = item_of(samplers, channel.at("sampler"), "sampler");
      const std::vector<double>& times_s = read_times(sampler.at("input"));
      if (times_s.empty()) continue;
      buffers_.budget().spend(times_s.size(), sizeof(double), sampler);
      if (key_times.empty() || !std::ranges::equal(key_times.back(), times_s)) {
        key_times.emplace_back(times_s);
      }
      if (link.id != no_id) add_track(sampler, times_s, *property, link, clip);
    }
    set_span(key_times, clip);
    return clip;
  }

  [[nodiscard]] bool skipped_pointer() const { return skipped_pointer_; }

 private:
  const std::vector<double>& read_times(const JsonValue& reference) {
    std::vector<double>& times_s = times_by_accessor_[reference.index(times_by_accessor_.size(), "accessor")];
    if (!times_s.empty()) return times_s;
    const Accessor accessor = open_accessor(buffers_, reference, "SCALAR");
    times_s = read_numbers<double>(accessor, buffers_.budget());
    if (!std::ranges::all_of(times_s, [](double time_s) { return std::isfinite(time_s); })) {
      accessor.json.fail("a key's time is not finite");
    }
    if (!std::ranges::is_sorted(times_s)) accessor.json.fail("its keys are out of order in time");
    return times_s;
  }

  void add_track(const JsonValue& sampler, const std::vector<double>& times_s, Property property,
                 NodeLink& link, Clip& clip) {
    const Accessor output = open_accessor(buffers_, sampler.at("output"), accessor_type_of(property));
    Curve curve{.width = output.elements.width,
                .interpolation = interpolation_of(sampler),
                .is_quaternion = property == Property::rotation};
    const std::size_t slots = times_s.size() * (curve.interpolation == Interpolation::cubic ? 3 : 1);
    if (property == Property::parameter) {
      // A file of clips alone has no mesh to say how many weights there are.
      if (link.weight_count == 0) {
        add_weights(rig_, link, output.elements.count / slots, buffers_.budget(), sampler);
      }
      curve.width = link.weight_count;
      if (curve.width == 0) return;
    }
    const std::size_t needed = slots * curve.width / output.elements.width;
    if (output.elements.count != needed) {
      sampler.fail(fmt::format("its {} key times need {} output values, but it has {}", times_s.size(),
                               needed, output.elements.count));
    }
    key_values_ += static_cast<double>(slots * curve.width);
    require_capacity(key_values_, capacity::key_values, sampler);
    clip.tracks.push_back(
        {.property = property,
         .target = property == Property::parameter ? link.first_weight : link.id,
         .curve = make_curve(times_s, read_numbers<double>(output, buffers_.budget()), std::move(curve))});
  }

  Buffers& buffers_;
  std::span<NodeLink> links_;
  Rig& rig_;
  std::vector<std::vector<double>> times_by_accessor_;
  double key_values_ = 0;
  bool skipped_pointer_ = false;
};

}  // namespace

void read_animations(Buffers& buffers, std::span<NodeLink> links, Rig& rig) {
  const JsonValue animations = buffers.root().array_or_empty("animations");
  AnimationReader reader(buffers, links, rig);
  std::vector<KeyTimes> key_times;
  for (const JsonValue animation : animations) {
    rig.clips.push_back(reader.read_clip(animation, key_times.emplace_back()));
  }
  const std::vector<double> rates = infer_frame_rates(key_times);
  for (std::size_t i = 0; i < rates.size(); ++i) rig.clips[i].fps = rates[i];
  if (reader.skipped_pointer()) rig.unsimulated.emplace_back("KHR_animation_pointer");
}

}  // namespace riglint::gltf
