#include "formats/spine/animations.hpp"

#include <algorithm>
#include <array>

#include "support/capacity.hpp"

namespace riglint::spine {
namespace {

using Kind = Constraints::Kind;

/// A timeline that keys one or two components of a bone.
struct BoneTimeline {
  std::string_view name;
  Property property;
  std::uint32_t first_component;
  std::uint32_t width;
};

constexpr std::array<BoneTimeline, 10> bone_timelines{{
    {"rotate", Property::euler_deg, 2, 1},
    {"translate", Property::translation, 0, 2},
    {"translatex", Property::translation, 0, 1},
    {"translatey", Property::translation, 1, 1},
    {"scale", Property::scale, 0, 2},
    {"scalex", Property::scale, 0, 1},
    {"scaley", Property::scale, 1, 1},
    {"shear", Property::skew_deg, 0, 2},
    {"shearx", Property::skew_deg, 0, 1},
    {"sheary", Property::skew_deg, 1, 1},
}};

/// Keys are relative to the setup pose: scale multiplies it, and the rest add to it.
void apply_setup(const Transform& setup, Track& track) {
  const auto component = static_cast<int>(track.first_component);
  for (double& value : track.curve.values) {
    switch (track.property) {
      case Property::scale: value *= setup.scale[component]; break;
      case Property::translation: value += setup.translation[component]; break;
      case Property::skew_deg: value += setup.skew_deg[component]; break;
      default: value += setup.euler_deg[component];
    }
  }
}

Timeline::KeyReader field(std::string_view name, double absent) {
  return [=](JsonValue key) { return key.number_or(name, absent); };
}

class ClipReader {
 public:
  ClipReader(Skeleton& skeleton, const Constraints& constraints, Shapes& shapes)
      : skeleton_(skeleton), version_(skeleton.version), constraints_(constraints), shapes_(shapes) {}

  Clip read(JsonValue animation, double fps) {
    clip_ = {{.name = std::string(animation.key()),
              .place = {.line = animation.line()},
              .fps = fps,
              .float32_times = true}};
    for (const JsonValue bone : animation.object_or_empty("bones")) read_bone(bone);
    for (const JsonValue slot : animation.object_or_empty("slots")) read_slot(slot);
    for (const JsonValue keys : animation.object_or_empty("ik")) {
      add_settings(constraints_.first_parameter(Kind::ik, keys), keys, ik_settings);
    }
    for (const JsonValue keys : animation.object_or_empty("transform")) {
      add_settings(constraints_.first_parameter(Kind::transform, keys), keys,
                   [&](JsonValue key) { return transform_mixes(key, version_); });
    }
    for (const JsonValue path : animation.object_or_empty("path")) read_path(path);
    for (const JsonValue skin :
         animation.object_or_empty(version_ >= Version::v4_1 ? "attachments" : "deform")) {
      read_deforms(skin);
    }
    clip_.end_s = duration_s(animation);
    return std::move(clip_);
  }

 private:
  /// Nothing for a timeline with no keys.
  [[nodiscard]] std::optional<Timeline> timeline_of(const std::optional<JsonValue>& keys) const {
    if (!keys || keys->size() == 0) return std::nullopt;
    return Timeline(*keys, version_);
  }

  void add(Track track) {
    key_values_ += static_cast<double>(track.curve.values.size());
    capacity::require(key_values_, capacity::key_values, "/animations");
    clip_.tracks.push_back(std::move(track));
  }

  void add(ParameterId parameter, Curve curve) {
    add({.property = Property::parameter, .target = parameter, .curve = std::move(curve)});
  }

  void read_bone(JsonValue timelines) {
    const NodeId bone = skeleton_.bone_names.keyed_by(timelines);
    if (!skeleton_.bones[bone].active) return;
    for (const BoneTimeline& kind : bone_timelines) {
      if (const auto timeline = timeline_of(timelines.find(kind.name))) {
        add_bone_tracks(bone, kind, *timeline, timelines.line());
      }
    }
    if (const auto timeline = timeline_of(timelines.find("inherit"))) {
      const auto mode = [](JsonValue key) { return static_cast<double>(inherit_mode(key, "inherit")); };
      add({.property = Property::inherit, .target = bone, .curve = timeline->stepped_curve(mode)});
    }
  }

  void add_bone_tracks(NodeId bone, const BoneTimeline& kind, const Timeline& timeline, int line) {
    for (std::uint32_t channel = 0; channel < kind.width; ++channel) {
      Track track{.property = kind.property,
                  .target = bone,
                  .first_component = kind.first_component + channel,
                  .line = line};
      const Timeline::KeyReader value = field(key_field(version_, kind.property, kind.width, channel),
                                              kind.property == Property::scale ? 1 : 0);
      const bool turns_short_way = kind.property == Property::euler_deg && version_ == Version::v3_8;
      track.curve = turns_short_way ? timeline.short_way_curve(value) : timeline.curve(value, channel);
      apply_setup(skeleton_.rig.nodes[bone].rest, track);
      add(std::move(track));
    }
  }

  void read_slot(JsonValue timelines) {
    Slot& slot = skeleton_.slots[skeleton_.slot_names.keyed_by(timelines)];
    if (const auto timeline = timeline_of(timelines.find("attachment"))) {
      add(skeleton_.attachment_parameter(slot),
          timeline->stepped_curve([](JsonValue key) { return key_number(optional_key(key, "name")); }));
    }
    const auto add_colour = [&](std::string_view name, std::string_view member) {
      constexpr std::size_t alpha_channel = 3;
      if (const auto timeline = timeline_of(timelines.find(name))) {
        add(skeleton_.alpha_parameter(slot),
            timeline->curve([&](JsonValue key) { return alpha_of(key, member); }, alpha_channel));
      }
    };
    add_colour(version_ == Version::v3_8 ? "color" : "rgba", "color");
    add_colour(version_ == Version::v3_8 ? "twoColor" : "rgba2", "light");
    if (const auto timeline = timeline_of(timelines.find("alpha"))) {
      add(skeleton_.alpha_parameter(slot), timeline->curve(field("value", 0), 0));
    }
  }

  /// For a timeline whose every key sets several of a constraint's parameters, from `first` on.
  void add_settings(ParameterId first, const std::optional<JsonValue>& keys,
                    const std::function<std::vector<Setting>(JsonValue)>& settings_of) {
    const std::optional<Timeline> timeline = timeline_of(keys);
    if (first == no_id || !timeline) return;
    const std::vector<Setting> layout = settings_of(timeline->key(0));
    for (std::uint32_t i = 0; i < layout.size(); ++i) {
      const auto value = [&](JsonValue key) { return settings_of(key)[i].value; };
      add(first + i, layout[i].channel == stepped ? timeline->stepped_curve(value)
                                                  : timeline->curve(value, layout[i].channel));
    }
  }

  void read_path(JsonValue timelines) {
    const ParameterId first = constraints_.first_parameter(Kind::path, timelines);
    if (first == no_id) return;
    const auto add_number = [&](std::string_view name, PathConstraint::Setting setting) {
      if (const auto timeline = timeline_of(timelines.find(name))) {
        add(first + setting, timeline->curve(field(version_ == Version::v3_8 ? name : "value", 0), 0));
      }
    };
    add_number("position", PathConstraint::position);
    add_number("spacing", PathConstraint::spacing);
    add_settings(first + PathConstraint::mix_rotation, timelines.find("mix"),
                 [&](JsonValue key) { return path_mixes(key, version_); });
  }

  void read_deforms(JsonValue skin) {
    const std::optional<std::uint32_t> skin_index = skeleton_.skins.find_skin(skin.key());
    if (!skin_index) skin.fail(fmt::format("no skin named \"{}\"", skin.key()));
    for (const JsonValue slot : skin) {
      const std::uint32_t slot_index = skeleton_.slot_names.keyed_by(slot);
      for (const JsonValue attachment : slot) {
        const auto timeline = timeline_of(version_ >= Version::v4_1 ? attachment.find("deform") : attachment);
        if (!timeline) continue;
        if (auto track = shapes_.add_deform({*skin_index, slot_index, attachment.key()}, *timeline)) {
          add(std::move(*track));
        }
      }
    }
  }

  Skeleton& skeleton_;
  Version version_;
  const Constraints& constraints_;
  Shapes& shapes_;
  Clip clip_;
  double key_values_ = 0;
};

/// A key moves some slots by an offset each, and the rest fill the places left, in their setup order.
DrawOrder read_draw_order(const Skeleton& skeleton, JsonValue key) {
  const std::size_t count = skeleton.slots.size();
  DrawOrder order{to_float(key.number_or("time", 0), key), std::vector(count, no_id)};
  std::vector<bool> is_taken(count);
  for (const JsonValue move : key.array_or_empty("offsets")) {
    const std::uint32_t slot = skeleton.slot_names.named_by(move.at("slot"));
    const double place = slot + move.number_or("offset", 0);
    if (!(place >= 0 && place < static_cast<double>(count))) move.fail("the slot would leave the draw order");
    is_taken[order.place_by_layer[slot] = static_cast<std::uint32_t>(place)] = true;
  }
  std::uint32_t next = 0;
  for (std::uint32_t& place : order.place_by_layer) {
    while (next < count && is_taken[next]) ++next;
    if (place == no_id) place = next++;
  }
  return order;
}

}  // namespace

void read_draw_orders(Skeleton& skeleton) {
  auto clip = skeleton.rig.clips.begin();
  double values = 0;
  for (const JsonValue animation : skeleton.root.object_or_empty("animations")) {
    for (const JsonValue key :
         animation.array_or_empty(animation.find("draworder") ? "draworder" : "drawOrder")) {
      require_capacity(values += static_cast<double>(skeleton.slots.size()), capacity::key_values, key);
      clip->draw_orders.push_back(read_draw_order(skeleton, key));
    }
    std::ranges::stable_sort((clip++)->draw_orders, {}, &DrawOrder::time_s);
  }
}

void gather_shown_keys(Skeleton& skeleton) {
  for (const JsonValue animation : skeleton.root.object_or_empty("animations")) {
    for (const JsonValue timelines : animation.object_or_empty("slots")) {
      Slot& slot = skeleton.slots[skeleton.slot_names.keyed_by(timelines)];
      for (const JsonValue key : timelines.array_or_empty("attachment")) {
        if (const auto name = optional_key(key, "name")) slot.shown_keys.insert(*name);
      }
    }
  }
}

void read_animations(Skeleton& skeleton, const Constraints& constraints, Shapes& shapes) {
  constexpr double default_fps = 30;
  const double fps = skeleton.root.at("skeleton").number_or("fps", default_fps);
  ClipReader reader(skeleton, constraints, shapes);
  for (const JsonValue animation : skeleton.root.object_or_empty("animations")) {
    skeleton.rig.clips.push_back(reader.read(animation, fps > 0 ? fps : default_fps));
  }
}

}  // namespace riglint::spine
