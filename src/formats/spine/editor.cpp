// Edits as the least change to a Spine export, in the form of its own version. Every key stays, with its
// curve where that still gives the wanted motion; straight keys are added only where it does not.
#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "formats/editor.hpp"
#include "formats/json_patch.hpp"
#include "formats/spine/fields.hpp"
#include "formats/spine/timeline.hpp"
#include "formats/wanted_keys.hpp"

namespace riglint {
namespace spine {
namespace {

/// Which kind of translate, rotate or scale timeline.
struct TimelineForm {
  Version version = Version::v4_3;
  Property property = Property::translation;
  Components components;
};

/// Keys are relative to the setup pose, and leave out what has its default.
class KeyForm {
 public:
  KeyForm(const JsonPatch& patch, const TimelineForm& form, const WantedKeys& wanted)
      : patch_(patch), form_(form), wanted_(wanted), is_scale_(form.property == Property::scale) {}

  [[nodiscard]] std::string_view field(int channel) const {
    return key_field(form_.version, form_.property, form_.components.width, channel);
  }
  [[nodiscard]] double written(JsonValue key, int channel) const {
    return key.number_or(field(channel), is_scale_ ? 1 : 0);
  }

  [[nodiscard]] double played(double written, int channel) const {
    return is_scale_ ? written * setup(channel) : written + setup(channel);
  }
  [[nodiscard]] double to_write(double played, int channel) const {
    if (!is_scale_) return played - setup(channel);
    return setup(channel) == 0 ? 1 : played / setup(channel);
  }
  [[nodiscard]] std::string number(double played, int channel) const {
    return json_decimal(to_write(played, channel), is_scale_ ? 1 : wanted_.size());
  }

  [[nodiscard]] std::string key(const StraightKey& key) const {
    std::vector<std::string> members;
    // Enough digits to give back the very 32-bit time, so that a last key does not lengthen the animation.
    if (key.time_s != 0) {
      members.push_back(patch_.member("time", fmt::format("{}", static_cast<float>(key.time_s))));
    }
    for (int channel = 0; channel < form_.components.width; ++channel) {
      const std::string text = number(key.value[form_.components.first + channel], channel);
      if (text != (is_scale_ ? "1" : "0")) members.push_back(patch_.member(field(channel), text));
    }
    if (key.is_held) members.push_back(patch_.member("curve", json_quoted("stepped")));
    return patch_.object(members);
  }

 private:
  [[nodiscard]] double setup(int channel) const { return wanted_.rest()[form_.components.first + channel]; }

  const JsonPatch& patch_;
  const TimelineForm& form_;
  const WantedKeys& wanted_;
  bool is_scale_;
};

std::string new_timeline_text(const JsonPatch& patch, const TimelineForm& form, const WantedKeys& wanted) {
  const KeyForm key_form(patch, form, wanted);
  std::vector<std::string> keys;
  for (const StraightKey& key : wanted.all_keys(form.components)) keys.push_back(key_form.key(key));
  return patch.array(keys);
}

/// Makes a timeline with one key or more give the wanted values.
class TimelineEditor {
 public:
  TimelineEditor(JsonPatch& patch, JsonValue keys, const TimelineForm& form, const WantedKeys& wanted)
      : patch_(patch),
        keys_(keys),
        timeline_(keys, form.version),
        version_(form.version),
        components_(form.components),
        wanted_(wanted),
        form_(patch, form, wanted) {}

  void edit() {
    insert(0, wanted_.keys_before(time_s(0), wanted_.rest(), components_));
    for (std::size_t i = 0; i < timeline_.size(); ++i) {
      for (int channel = 0; channel < components_.width; ++channel) {
        if (!has_moved(i, channel)) continue;
        patch_.set(keys_[i], form_.field(channel), form_.number(value(i, channel), channel));
      }
      if (i + 1 == timeline_.size()) {
        straighten(i, wanted_.keys_after(time_s(i), components_));
      } else if (time_s(i) < time_s(i + 1) && !keep_curve(i)) {
        std::vector<StraightKey> keys = wanted_.straight_keys(time_s(i), time_s(i + 1), components_);
        keys.pop_back();
        straighten(i, keys);
      }
    }
  }

 private:
  [[nodiscard]] double time_s(std::size_t i) const { return timeline_.key_time_s(i); }

  /// Of two keys at one time, the first is where the way before them ends.
  [[nodiscard]] double value(std::size_t i, int channel) const {
    const bool is_twin = i + 1 < timeline_.size() && time_s(i) == time_s(i + 1);
    return wanted_.at(is_twin && i > 0 ? std::nextafter(time_s(i), 0.0)
                                       : time_s(i))[components_.first + channel];
  }

  [[nodiscard]] bool has_moved(std::size_t i, int channel) const {
    return !wanted_.is_same(value(i, channel), form_.played(form_.written(keys_[i], channel), channel));
  }

  [[nodiscard]] bool follows(std::size_t i, int channel, std::span<const Vec2> corners) const {
    Curve way = empty_curve();
    append_corners(way, corners);
    const auto played = [&](double time_s, int /*component*/) {
      double written = 0;
      evaluate(way, time_s, {&written, 1});
      return form_.played(written, channel);
    };
    return wanted_.follows(played, time_s(i), time_s(i + 1), {components_.first + channel});
  }

  /// From 4.0 on a handle's value is absolute, so it must move with its key.
  bool keep_curve(std::size_t i) {
    const std::optional<JsonValue> curve = keys_[i].find("curve");
    const bool has_handles = curve && curve->is_array() && version_ != Version::v3_8;
    std::vector<std::pair<JsonValue, std::string>> moved;
    for (int channel = 0; channel < components_.width; ++channel) {
      const Vec2 from{time_s(i), form_.to_write(value(i, channel), channel)};
      const Vec2 to{time_s(i + 1), form_.to_write(value(i + 1, channel), channel)};
      const bool must_move = has_handles && (has_moved(i, channel) || has_moved(i + 1, channel));
      if (!must_move && follows(i, channel, timeline_.corners(i, channel, from.y, to.y))) continue;
      if (!has_handles) return false;
      const auto number = [&](std::size_t at) {
        return (*curve)[4 * static_cast<std::size_t>(channel) + at];
      };
      const auto share = [&](std::size_t at) { return (number(at).number() - from.x) / (to.x - from.x); };
      const Handles fit = wanted_.fitted({.out_time = share(0), .in_time = share(2)}, from.x, to.x,
                                         components_.first + channel);
      const Cubic cubic{from, Vec2{number(0).number(), form_.to_write(fit.out_value, channel)},
                        Vec2{number(2).number(), form_.to_write(fit.in_value, channel)}, to};
      if (!follows(i, channel, polyline(cubic))) return false;
      moved.emplace_back(number(1), form_.number(fit.out_value, channel));
      moved.emplace_back(number(3), form_.number(fit.in_value, channel));
    }
    for (const auto& [handle, text] : moved) patch_.replace(handle, text);
    return true;
  }

  /// The first of `keys` is the written key `i`.
  void straighten(std::size_t i, std::span<const StraightKey> keys) {
    if (keys.empty()) return;
    if (keys[0].is_held) patch_.set(keys_[i], "curve", json_quoted("stepped"));
    for (const std::string_view name : {"curve", "c2", "c3", "c4"}) {
      const std::optional<JsonValue> member = keys_[i].find(name);
      if (member && !(keys[0].is_held && name == "curve")) patch_.remove(keys_[i], *member);
    }
    insert(i + 1, keys.subspan(1));
  }

  void insert(std::size_t position, std::span<const StraightKey> keys) {
    for (const StraightKey& key : keys) patch_.insert(keys_, position, form_.key(key));
  }

  JsonPatch& patch_;
  JsonValue keys_;
  Timeline timeline_;
  Version version_;
  Components components_;
  const WantedKeys& wanted_;
  KeyForm form_;
};

class ExportEditor {
 public:
  ExportEditor(const Source& source, const Rig& rig)
      : patch_(source.file.read()), rig_(rig), version_(read_version(patch_.root().at("skeleton"))) {}

  std::string apply(std::span<const Edit> edits) {
    for (const auto& [keyed, wanted] : wanted_keys(rig_, edits)) set_keys(keyed, wanted);
    for (const Edit& edit : edits) {
      if (const auto* change = std::get_if<RemoveTrack>(&edit.change)) remove_keys(*change);
    }
    for (const auto& [clip, bones] : new_timelines_) add_timelines(clip, bones);
    return patch_.bytes();
  }

 private:
  using NewTimelines = std::map<NodeId, std::vector<std::string>>;

  [[nodiscard]] JsonValue animation(std::size_t clip) const { return patch_.root().at("animations")[clip]; }

  /// A bone's timelines for one property that have keys, each with the components that it keys.
  [[nodiscard]] std::vector<std::pair<JsonValue, Components>> timelines_of(std::size_t clip, NodeId bone,
                                                                           Property property) const {
    const JsonValue all = animation(clip).object_or_empty("bones").object_or_empty(rig_.nodes[bone].name);
    std::vector<std::pair<JsonValue, Components>> found;
    for (const Components components : property == Property::euler_deg
                                           ? std::vector<Components>{{2, 1}}
                                           : std::vector<Components>{{0, 2}, {0, 1}, {1, 1}}) {
      const auto keys = all.find(timeline_name(property, components));
      if (keys && keys->size() > 0) found.emplace_back(*keys, components);
    }
    return found;
  }

  static std::string timeline_name(Property property, Components components) {
    if (property == Property::euler_deg) return "rotate";
    return fmt::format("{}{}", property == Property::scale ? "scale" : "translate",
                       components.width == 2   ? ""
                       : components.first == 0 ? "x"
                                               : "y");
  }

  void set_keys(const KeyedProperty& keyed, const WantedKeys& wanted) {
    const auto [clip, bone, property] = keyed;
    Components unkeyed = property == Property::euler_deg ? Components{2, 1} : Components{0, 2};
    for (const auto& [keys, components] : timelines_of(clip, bone, property)) {
      const TimelineForm form{version_, property, components};
      if (wanted.changes(components)) TimelineEditor(patch_, keys, form, wanted).edit();
      unkeyed = {1 - components.first, std::max(0, unkeyed.width - components.width)};
    }
    if (unkeyed.width == 0 || !wanted.changes(unkeyed)) return;
    const std::string name = timeline_name(property, unkeyed);
    const std::string keys = new_timeline_text(patch_, {version_, property, unkeyed}, wanted);
    const JsonValue written = animation(clip).object_or_empty("bones").object_or_empty(rig_.nodes[bone].name);
    if (const auto empty = written.find(name)) return patch_.replace(*empty, keys);
    new_timelines_[clip][bone].push_back(patch_.member(name, keys));
  }

  void add_timelines(std::size_t clip, const NewTimelines& bones) {
    const std::optional<JsonValue> all = animation(clip).find("bones");
    std::vector<std::string> new_bones;
    for (const auto& [bone, timelines] : bones) {
      const std::string& name = rig_.nodes[bone].name;
      if (const auto written = all ? all->find(name) : std::nullopt) {
        for (const std::string& timeline : timelines) patch_.append(*written, timeline);
      } else {
        new_bones.push_back(patch_.member(name, patch_.object(timelines)));
      }
    }
    if (!all) return patch_.append(animation(clip), patch_.member("bones", patch_.object(new_bones)));
    for (const std::string& bone : new_bones) patch_.append(*all, bone);
  }

  /// A key with no values is the setup pose. One stays, so that the animation still resets the bone when it
  /// follows another; and a second where it is what gives the animation its length.
  void remove_keys(const RemoveTrack& change) {
    if (change.property != Property::scale && change.property != Property::translation) {
      fail(ErrorCode::unsupported, "in a Spine export, only translate and scale keys are rewritten");
    }
    for (const auto& [keys, components] : timelines_of(change.clip, change.target, change.property)) {
      std::vector<std::string> left{"{}"};
      const auto time = keys[keys.size() - 1].find("time");
      if (time && time->number() > 0 && duration_s(keys) == duration_s(animation(change.clip))) {
        left.push_back(patch_.object(std::vector{patch_.member("time", patch_.text_of(*time))}));
      }
      patch_.replace(keys, patch_.array(left));
    }
  }

  JsonPatch patch_;
  const Rig& rig_;
  Version version_;
  std::map<std::size_t, NewTimelines> new_timelines_;
};

EditResult apply_edits(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  return std::vector<EditedFile>{{source.path, ExportEditor(source, rig).apply(edits)}};
} catch (const InputError& error) {
  if (error.code() != ErrorCode::unsupported) throw;
  return EditRefusal{EditRefusal::Kind::format, error.what()};
}

}  // namespace
}  // namespace spine

extern const Editor spine_editor{{Edit::Kind::set_track, Edit::Kind::remove_track}, spine::apply_edits};

}  // namespace riglint
