#include "formats/fbx/patch_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "formats/fbx/curves.hpp"

namespace riglint::fbx {
namespace {

constexpr std::int32_t key_version = 4008;
/// Two keys this near each other, with one value, are one key that was rounded in two ways.
constexpr double same_key_s = 1e-6;
/// A handle's length is stored in ten-thousandths of its segment.
constexpr double weight_steps = 10'000;

/// "d|X", or for a single number, "d|DeformPercent".
std::string component_name(const Animatable& target, std::size_t component) {
  if (target.unkeyed.size() == 1) return fmt::format("d|{}", target.property);
  return fmt::format("d|{}", "XYZ"[component]);
}

double value_at(const Curve& curve, double time_s) {
  double value = 0;
  evaluate(curve, time_s, {&value, 1});
  return value;
}

/// As far as a 32-bit key can tell.
bool is_same_number(double a, double b) { return std::abs(a - b) <= 2e-7 * std::abs(a) + 1e-9; }

bool has_same_ends(const Curve& a, const Curve& b) {
  const auto same = [](Extrapolation x, Extrapolation y) { return x.mode == y.mode && x.copies == y.copies; };
  return same(a.before, b.before) && same(a.after, b.after);
}

/// On the keys of both, at the ends of the clip, and at two moments between each pair of those.
bool play_alike(const Curve& a, const Curve& b, const Clip& clip) {
  std::vector<double> times_s{clip.start_s, clip.end_s};
  for (const Curve* curve : {&a, &b}) {
    times_s.insert(times_s.end(), curve->times_s.begin(), curve->times_s.end());
  }
  std::ranges::sort(times_s);
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    for (const double share : {0.0, 1.0 / 3, 2.0 / 3}) {
      const double time_s = std::lerp(times_s[i], times_s[std::min(i + 1, times_s.size() - 1)], share);
      if (!is_same_number(value_at(a, time_s), value_at(b, time_s))) return false;
    }
  }
  return true;
}

/// Programs take a clip's length from its keys, so a held value is keyed at both ends.
Curve with_ends_keyed(const Curve& curve, const Clip& clip) {
  const double value = curve.values.front();
  if (curve.times_s.size() > 1 && !play_alike(curve, constant_curve({value}), clip)) return curve;
  return {.times_s = {clip.start_s, clip.end_s}, .values = {value, value}};
}

float as_stored(double number) {
  if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
    throw CannotPatch("a new key would be too large for the file to hold");
  }
  return static_cast<float>(number);
}

struct KeyAttributes {
  std::int64_t flags = flag::linear;
  std::array<std::uint32_t, 4> words{};  // two slopes, two weights in one, and two velocities in one
  bool operator==(const KeyAttributes&) const = default;
};

/// Per second, at the start and the end of a cubic segment.
std::array<float, 2> slopes_after(const Curve& curve, std::size_t key) {
  const Handles& handles = curve.handles[key];
  const double length_s = curve.times_s[key + 1] - curve.times_s[key];
  const auto slope = [&](double rise, double share) {
    return share * length_s > 0 ? as_stored(rise / (share * length_s)) : 0;
  };
  return {slope(handles.out_value - curve.values[key], handles.out_time),
          slope(curve.values[key + 1] - handles.in_value, 1 - handles.in_time)};
}

KeyAttributes attributes_after(const Curve& curve, std::size_t key) {
  const auto weight = [](double share) {
    return static_cast<std::uint32_t>(std::lround(std::clamp(share, 0.0, 1.0) * weight_steps));
  };
  const std::uint32_t third = weight(1.0 / 3);
  KeyAttributes attributes{.words = {0, 0, third | third << 16, 0}};
  const Interpolation way = interpolation_after(curve, key);
  if (way == Interpolation::step) attributes.flags = flag::step;
  if (way == Interpolation::step_next) attributes.flags = flag::step | flag::step_to_next;
  if (way != Interpolation::cubic) return attributes;

  attributes.flags = flag::cubic | flag::stored;
  const float slope_in = key > 0 && is_cubic_after(curve, key - 1) ? slopes_after(curve, key - 1)[1] : 0;
  attributes.words[0] = std::bit_cast<std::uint32_t>(slope_in);
  if (!is_cubic_after(curve, key)) return attributes;
  const std::array<float, 2> slopes = slopes_after(curve, key);
  const std::uint32_t start = weight(curve.handles[key].out_time);
  const std::uint32_t end = weight(1 - curve.handles[key].in_time);
  attributes.words = {std::bit_cast<std::uint32_t>(slopes[0]), std::bit_cast<std::uint32_t>(slopes[1]),
                      start | end << 16, 0};
  if (key > 0 && slopes[0] != slope_in) attributes.flags |= flag::broken;
  if (start != third) attributes.flags |= flag::start_weight;
  if (end != third) attributes.flags |= flag::end_weight;
  return attributes;
}

/// The five arrays of an `AnimationCurve`.
std::vector<NewRecord> key_records(const Curve& curve, double ticks_per_second) {
  std::vector<std::int64_t> ticks;
  std::vector<float> values;
  std::vector<std::int32_t> flags;
  std::vector<std::int32_t> runs;
  FloatBits words;
  KeyAttributes in_run;
  for (std::size_t key = 0; key < curve.times_s.size(); ++key) {
    if (key + 1 < curve.times_s.size() && curve.times_s[key + 1] - curve.times_s[key] < same_key_s &&
        is_same_number(curve.values[key], curve.values[key + 1])) {
      continue;
    }
    const double exact_ticks = curve.times_s[key] * ticks_per_second;
    if (!(std::abs(exact_ticks) < 9e18)) throw CannotPatch("a new key would lie past the end of FBX's clock");
    const auto tick = static_cast<std::int64_t>(std::llround(exact_ticks));
    ticks.push_back(ticks.empty() ? tick : std::max(tick, ticks.back() + 1));
    values.push_back(as_stored(curve.values[key]));
    const KeyAttributes attributes = attributes_after(curve, key);
    if (runs.empty() || attributes != in_run) {
      in_run = attributes;
      flags.push_back(static_cast<std::int32_t>(attributes.flags));
      words.words.insert(words.words.end(), attributes.words.begin(), attributes.words.end());
      runs.push_back(0);
    }
    ++runs.back();
  }
  return {{"KeyTime", {std::move(ticks)}},
          {"KeyValueFloat", {std::move(values)}},
          {"KeyAttrFlags", {std::move(flags)}},
          {"KeyAttrDataFloat", {std::move(words)}},
          {"KeyAttrRefCount", {std::move(runs)}}};
}

bool is_switched_on(const Object& layer, std::string_view name) {
  return layer.properties.integer(name, 0) != 0;
}

}  // namespace

KeyPatch::KeyPatch(ScenePatch& patch, const std::vector<Clip>& clips)
    : patch_(patch), clips_(clips), ticks_per_second_(patch.scene.ticks_per_second()) {
  for (const Object& object : patch.scene.objects()) {
    if (object.type == "AnimationStack") stacks_.push_back(&object);
  }
}

std::vector<const Object*> KeyPatch::layers_of(std::size_t clip) const {
  if (clip >= stacks_.size()) {
    throw CannotPatch(fmt::format("the clip {} is not in this file", clips_.at(clip).name));
  }
  return stacks_[clip]->sources("AnimationLayer");
}

const Object* KeyPatch::curve_node_in(const Object& layer, const Animatable& target) const {
  const Object* owner = patch_.scene.find(Value::of_integer(target.id));
  if (owner == nullptr) return nullptr;
  const auto found = std::ranges::find_if(owner->inputs, [&](const Link& link) {
    return link.property == target.property && link.source->type == "AnimationCurveNode" &&
           std::ranges::count(link.source->outputs, &layer, &Link::destination) > 0;
  });
  return found == owner->inputs.end() ? nullptr : found->source;
}

bool KeyPatch::has_keys(std::size_t clip, const Animatable& target) const {
  const std::vector<const Object*> layers = layers_of(clip);
  return wanted_.contains({clip, target.id, target.property}) ||
         (!layers.empty() && curve_node_in(*layers.front(), target) != nullptr);
}

void KeyPatch::refuse_lost_layers(std::size_t clip, const Animatable& target) const {
  const std::vector<const Object*> layers = layers_of(clip);
  const std::string& take = clips_[clip].name;
  if (layers.empty()) throw CannotPatch(fmt::format("the take {} has no layer to hold keys", take));
  if (is_switched_on(*layers.front(), "Mute")) {
    throw CannotPatch(fmt::format("the base layer of {} is muted, so new keys there would not play", take));
  }
  for (const Object* layer : std::span(layers).subspan(1)) {
    const bool adds = layer->properties.integer("BlendMode", 0) == 0;
    if (adds || is_switched_on(*layer, "Mute") || curve_node_in(*layer, target) == nullptr) continue;
    throw CannotPatch(fmt::format("the layer {} of {} overrides the keys of {} that would have to change",
                                  layer->name, take, target.owner_name));
  }
}

void KeyPatch::set_keys(std::size_t clip, const Animatable& target, std::size_t first_component,
                        const Curve& curve) {
  refuse_lost_layers(clip, target);
  Wanted& wanted = wanted_[{clip, target.id, target.property}];
  wanted.target = target;
  wanted.components.resize(target.unkeyed.size());
  for (std::size_t i = 0; i < curve.width; ++i) {
    wanted.components.at(first_component + i) = single_component(curve, i);
  }
}

ObjectId KeyPatch::add_curve(const Clip& clip, const Curve& curve) {
  std::vector<NewRecord> children = key_records(with_ends_keyed(curve, clip), ticks_per_second_);
  children.insert(children.begin(), {{"Default", {curve.values.front()}}, {"KeyVer", {key_version}}});
  const ObjectId id = patch_.new_id();
  patch_.add_object(id, "AnimationCurve", {"AnimCurve", ""}, "", std::move(children));
  return id;
}

void KeyPatch::rewrite_curve(const Clip& clip, const Record& record, const std::optional<Curve>& old,
                             const Curve& curve) {
  if (!old || !has_same_ends(*old, curve)) {
    patch_.remove(record["Pre-Extrapolation"]);
    patch_.remove(record["Post-Extrapolation"]);
  }
  const bool keeps_attributes = old && old->times_s == curve.times_s && old->handles.empty() &&
                                old->interpolation == curve.interpolation &&
                                old->segments == curve.segments &&
                                record["KeyTime"].integers().size() == curve.times_s.size();
  if (keeps_attributes) {
    std::vector<float> values(curve.values.size());
    std::ranges::transform(curve.values, values.begin(), as_stored);
    return patch_.set_child(record, {"KeyValueFloat", {std::move(values)}});
  }
  for (NewRecord& child : key_records(with_ends_keyed(curve, clip), ticks_per_second_)) {
    patch_.set_child(record, std::move(child));
  }
}

void KeyPatch::write_new_node(const Clip& clip, const Object& layer, const Wanted& wanted) {
  const Animatable& target = wanted.target;
  const ObjectId id = patch_.new_id();
  patch_.connect(id, layer.id());
  patch_.connect(id, target.id, target.property);
  NewRecord properties{"Properties70"};
  for (std::size_t i = 0; i < target.unkeyed.size(); ++i) {
    const Curve curve = wanted.components[i].value_or(constant_curve({target.unkeyed[i]}));
    properties.children.push_back(
        property_record(component_name(target, i), "Number", "", "A", {curve.values.front()}));
    patch_.connect(add_curve(clip, curve), id, component_name(target, i));
  }
  // "T", "R" and "S", as the SDK names them.
  const std::string_view name =
      target.property.starts_with("Lcl ") ? target.property.substr(4, 1) : target.property;
  patch_.add_object(id, "AnimationCurveNode", {"AnimCurveNode", std::string(name)}, "",
                    {std::move(properties)});
}

void KeyPatch::write_into_node(const Clip& clip, const Object& curve_node, const Wanted& wanted) {
  const Animatable& target = wanted.target;
  // One link is to its layer, and one to its property.
  if (curve_node.outputs.size() > 2) {
    throw CannotPatch(
        fmt::format("the keys of {} in {} drive something else too", target.owner_name, clip.name));
  }
  for (std::size_t i = 0; i < wanted.components.size(); ++i) {
    const std::optional<Curve>& curve = wanted.components[i];
    if (!curve) continue;
    const std::string name = component_name(target, i);
    const auto link = std::ranges::find_if(curve_node.inputs, [&](const Link& each) {
      return each.source->type == "AnimationCurve" && component_driven_by(each) == i;
    });
    const Object* stored = link == curve_node.inputs.end() ? nullptr : link->source;
    const std::optional<Curve> old =
        stored == nullptr ? std::nullopt : read_curve(*stored->record, ticks_per_second_).curve;
    const std::optional<double> unkeyed = curve_node.properties.number(name);
    if (play_alike(old.value_or(constant_curve({unkeyed.value_or(target.unkeyed[i])})), *curve, clip)) {
      continue;
    }

    if (stored == nullptr) {
      patch_.set_property(curve_node, property_record(name, "Number", "", "A", {curve->values.front()}));
      patch_.connect(add_curve(clip, *curve), curve_node.id(), name);
    } else if (stored->outputs.size() > 1) {
      patch_.reconnect(*link, add_curve(clip, *curve), curve_node.id());
    } else {
      rewrite_curve(clip, *stored->record, old, *curve);
    }
  }
}

void KeyPatch::finish() {
  for (const auto& [key, wanted] : wanted_) {
    const std::size_t clip = std::get<0>(key);
    const Object& layer = *layers_of(clip).front();
    if (const Object* curve_node = curve_node_in(layer, wanted.target)) {
      write_into_node(clips_[clip], *curve_node, wanted);
    } else {
      write_new_node(clips_[clip], layer, wanted);
    }
  }
}

}  // namespace riglint::fbx
