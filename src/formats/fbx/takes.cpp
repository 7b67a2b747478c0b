// A take becomes a clip. From version 7000 it is a stack of layers, linked to curve nodes and their curves;
// version 6100 keeps a tree of channels for each model in the Takes section.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/fbx/tracks.hpp"

namespace riglint::fbx {
namespace {

struct Span {
  double start = 0;
  double stop = 0;

  /// Both ends at zero is what a file writes when it was given no range.
  [[nodiscard]] bool is_set() const {
    return start <= stop && (start != 0 || stop != 0) && std::isfinite(stop - start);
  }
};

Span span_of(const Record& pair) { return {pair.number(0).value_or(0), pair.number(1).value_or(0)}; }

Span key_span_s(const Clip& clip) {
  std::optional<Span> span;
  const auto cover = [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      const std::vector<double>& times_s = track.curve.times_s;
      if (times_s.size() < 2) continue;
      const Span so_far = span.value_or(Span{times_s.front(), times_s.back()});
      span = {std::min(so_far.start, times_s.front()), std::max(so_far.stop, times_s.back())};
    }
  };
  cover(clip.tracks);
  for (const Layer& layer : clip.layers) cover(layer.tracks);
  return span.value_or(Span{});
}

/// What a curve node does to the property that `link` names.
Animated animated_by(const Object& curve_node, const Link& link) {
  constexpr std::array<std::string_view, 3> axes{"d|X", "d|Y", "d|Z"};
  Animated animated{link.destination, link.property};
  for (std::size_t i = 0; i < 3; ++i) animated.components[i].fallback = curve_node.properties.number(axes[i]);
  if (const auto single = curve_node.properties.number(fmt::format("d|{}", link.property))) {
    animated.components[0].fallback = single;
  }
  for (const Link& input : curve_node.inputs) {
    if (input.source->type != "AnimationCurve") continue;
    const Record*& keys = animated.components[component_driven_by(input)].keys;
    if (keys == nullptr) keys = input.source->record;
  }
  return animated;
}

Animated::Component component_of(const Record& channel) {
  return {channel.exists() ? &channel : nullptr, channel["Default"].number()};
}

/// The same for a channel of version 6100, which holds either keys or channels for X, Y and Z.
Animated animated_by(const Record& channel, const Object& object, std::string_view property) {
  Animated animated{&object, property, {component_of(channel)}};
  for (const Record& child : channel.children) {
    const std::string_view axis = child.name == "Channel" ? child.text() : "";
    if (axis == "X" || axis == "Y" || axis == "Z") animated.components[axis[0] - 'X'] = component_of(child);
  }
  return animated;
}

class TakeReader {
 public:
  TakeReader(Import& import, double fps)
      : import_(import),
        fps_(fps),
        ticks_per_second_(import.scene.ticks_per_second()),
        tracks_(import, ticks_per_second_) {}

  void read_stack(const Object& stack, const Record& take) {
    Clip clip{{.name = stack.name}};
    const std::vector<const Object*> layers = stack.sources("AnimationLayer");
    const auto is_on = [](const Object* layer, std::string_view name) {
      return layer->properties.integer(name, 0) != 0;
    };
    const bool has_solo =
        std::ranges::any_of(layers, [&](const Object* layer) { return is_on(layer, "Solo"); });
    for (std::size_t i = 0; i < layers.size(); ++i) {
      // The base layer plays under a soloed one.
      if (is_on(layers[i], "Mute") || (has_solo && i > 0 && !is_on(layers[i], "Solo"))) {
        import_.leave_out("muted animation layers", layers[i]->name);
      } else if (i == 0) {
        clip.tracks = read_tracks(*layers[i], false);
      } else {
        clip.layers.push_back(read_layer(*layers[i]));
      }
    }
    const auto span = [&](std::string_view start, std::string_view stop) {
      return Span{stack.properties.number(start).value_or(0), stack.properties.number(stop).value_or(0)};
    };
    add(std::move(clip), {span("LocalStart", "LocalStop"), span("ReferenceStart", "ReferenceStop"),
                          span_of(take["LocalTime"])});
  }

  void read_old_take(const Record& take) {
    Clip clip{{.name = plain_text(take, take.text())}};
    for (const Record& entry : take.children) {
      const Object* object = entry.children.empty() ? nullptr : import_.scene.find(entry.value());
      if (object == nullptr) continue;
      for (const Record& channel : entry.children) {
        if (channel.name == "Channel") read_old_channel(channel, *object, clip.tracks);
      }
    }
    add(std::move(clip), {span_of(take["LocalTime"]), span_of(take["ReferenceTime"])});
  }

 private:
  /// The clip lasts for the first span that is set, or else for as long as its keys.
  void add(Clip clip, std::initializer_list<Span> spans_in_ticks) {
    const auto* found = std::ranges::find_if(spans_in_ticks, &Span::is_set);
    const Span span_s = found == spans_in_ticks.end()
                            ? key_span_s(clip)
                            : Span{found->start / ticks_per_second_, found->stop / ticks_per_second_};
    clip.start_s = span_s.start;
    clip.end_s = span_s.stop;
    clip.fps = fps_;
    import_.rig.clips.push_back(std::move(clip));
  }

  std::vector<Track> read_tracks(const Object& layer, bool is_additive) {
    std::vector<Track> tracks;
    std::set<std::pair<const Object*, std::string_view>> seen;
    import_.count_steps(layer.inputs.size());
    for (const Object* curve_node : layer.sources("AnimationCurveNode")) {
      for (const Link& link : curve_node->outputs) {
        import_.count_steps(1);
        if (link.property.empty() || !seen.emplace(link.destination, link.property).second) continue;
        import_.count_steps(curve_node->inputs.size());
        tracks_.append(animated_by(*curve_node, link), is_additive, tracks);
      }
    }
    return tracks;
  }

  Layer read_layer(const Object& object) {
    const Properties& properties = object.properties;
    const std::int64_t mode = properties.integer("BlendMode", 0);
    Layer layer{.blend = mode == 1   ? Layer::Blend::replace
                         : mode == 2 ? Layer::Blend::mix
                                     : Layer::Blend::add,
                .multiplies_scale = properties.integer("ScaleAccumulationMode", 0) == 0,
                .composes_rotation = properties.integer("RotationAccumulationMode", 0) == 0};
    const auto link = std::ranges::find(object.inputs, "Weight", &Link::property);
    const Animated weight =
        link == object.inputs.end() ? Animated{&object} : animated_by(*link->source, *link);
    layer.weight = tracks_.read_share(weight, properties.number("Weight").value_or(100));
    layer.tracks = read_tracks(object, layer.blend == Layer::Blend::add);
    return layer;
  }

  void read_old_channel(const Record& channel, const Object& object, std::vector<Track>& out) {
    if (channel.text() != "Transform") {
      // A shape's amount is keyed on the model, even where the shape is in a geometry of its own.
      import_.count_steps(object.inputs.size());
      for (const Object* geometry : object.sources("Geometry")) {
        tracks_.append(animated_by(channel, *geometry, channel.text()), false, out);
      }
      return tracks_.append(animated_by(channel, object, channel.text()), false, out);
    }
    for (const Record& child : channel.children) {
      const std::string_view letter = child.name == "Channel" ? child.text() : "";
      const std::string_view property = letter == "T"   ? "Lcl Translation"
                                        : letter == "R" ? "Lcl Rotation"
                                        : letter == "S" ? "Lcl Scaling"
                                                        : "";
      if (!property.empty()) tracks_.append(animated_by(child, object, property), false, out);
    }
  }

  Import& import_;
  double fps_;
  double ticks_per_second_;
  TrackReader tracks_;
};

}  // namespace

void read_takes(Import& import, double fps) {
  TakeReader reader(import, fps);
  std::map<std::string, const Record*> takes;
  for (const Record& take : import.scene.root()["Takes"].children) {
    if (take.name != "Take") continue;
    if (import.scene.version() < 7000) reader.read_old_take(take);
    takes.try_emplace(plain_text(take, take.text()), &take);
  }
  const Record no_take;
  for (const Object& object : import.scene.objects()) {
    if (object.type != "AnimationStack") continue;
    const auto take = takes.find(object.name);
    reader.read_stack(object, take == takes.end() ? no_take : *take->second);
  }
}

}  // namespace riglint::fbx
