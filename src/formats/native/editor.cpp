// Edits as the least change to a rig that someone wrote by hand. Every written key stays, with its easing
// where that still gives the wanted motion; straight keys are added only where it does not.
#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "formats/editor.hpp"
#include "formats/json_patch.hpp"
#include "formats/native/fields.hpp"
#include "formats/native/keys.hpp"
#include "formats/native/node_names.hpp"
#include "formats/native/nodes.hpp"
#include "formats/wanted_keys.hpp"

namespace riglint {
namespace native {
namespace {

/// A number, or an array of them.
std::string vector_text(const JsonPatch& patch, const Vec3& value, Components components, double size) {
  std::vector<std::string> numbers;
  numbers.reserve(components.width);
  for (int c = 0; c < components.width; ++c) {
    numbers.push_back(json_decimal(value[components.first + c], size));
  }
  return components.width == 1 ? numbers[0] : patch.array(numbers);
}

class KeyWriter {
 public:
  KeyWriter(const JsonPatch& patch, Components components, double fps, const WantedKeys& wanted)
      : patch_(patch), components_(components), fps_(fps), wanted_(wanted) {}

  [[nodiscard]] std::string value(const Vec3& value) const {
    return vector_text(patch_, value, components_, wanted_.size());
  }

  /// With its interpolation, where that is not the track's.
  [[nodiscard]] std::string key(const StraightKey& key, std::string_view usual = "linear") const {
    std::vector<std::string> items{json_decimal(key.time_s * fps_), value(key.value)};
    if (way(key) != usual) items.push_back(json_quoted(way(key)));
    return patch_.array(items);
  }

  static std::string_view way(const StraightKey& key) { return key.is_held ? "step" : "linear"; }

 private:
  const JsonPatch& patch_;
  Components components_;
  double fps_;
  const WantedKeys& wanted_;
};

/// The "keys" of a new track.
std::string new_keys_text(const JsonPatch& patch, Components components, double fps,
                          const WantedKeys& wanted) {
  const KeyWriter writer(patch, components, fps, wanted);
  std::vector<std::string> keys;
  for (const StraightKey& key : wanted.all_keys(components)) keys.push_back(writer.key(key));
  return patch.array(keys);
}

/// Makes a written track give the wanted values. `old` is the curve that it reads as.
class TrackEditor {
 public:
  TrackEditor(JsonPatch& patch, JsonValue track, const Curve& old, Components components, double fps,
              const WantedKeys& wanted)
      : patch_(patch),
        keys_(track.at("keys")),
        track_easing_(track.find("interpolation")),
        old_(old),
        components_(components),
        wanted_(wanted),
        writer_(patch, components, fps, wanted) {
    if (track_easing_) usual_ = track_easing_->is_string() ? track_easing_->string() : "";
  }

  void edit() {
    const std::vector<double>& times_s = old_.times_s;
    insert(0, wanted_.keys_before(times_s.front(), wanted_.at(times_s.front()), components_));
    for (std::size_t i = 0; i < times_s.size(); ++i) {
      edit_value(i);
      if (i + 1 == times_s.size()) {
        straighten(i, wanted_.keys_after(times_s[i], components_));
      } else if (!follows(as_written(i)) && !move_handles(i)) {
        std::vector<StraightKey> keys = wanted_.straight_keys(times_s[i], times_s[i + 1], components_);
        keys.pop_back();
        straighten(i, keys);
      }
    }
  }

 private:
  [[nodiscard]] double old_value(std::size_t key, int c) const { return old_.values[key * old_.width + c]; }

  void edit_value(std::size_t i) {
    const JsonValue written = keys_[i][1];
    const Vec3 value = wanted_.at(old_.times_s[i]);
    bool differs = false;
    bool is_even = true;
    for (int c = 0; c < components_.width; ++c) {
      const double number = value[components_.first + c];
      is_even &= wanted_.is_same(number, value[components_.first]);
      if (wanted_.is_same(number, old_value(i, c))) continue;
      differs = true;
      if (written.is_array()) patch_.replace(written[c], json_decimal(number, wanted_.size()));
    }
    if (!differs || written.is_array()) return;
    patch_.replace(written,
                   is_even ? json_decimal(value[components_.first], wanted_.size()) : writer_.value(value));
  }

  /// The way from key `i` to the next, with their new values and nothing else changed.
  [[nodiscard]] Curve as_written(std::size_t i) const {
    Curve way{.width = old_.width,
              .times_s = {old_.times_s[i], old_.times_s[i + 1]},
              .interpolation = old_.segments[i]};
    for (const double time_s : way.times_s) {
      for (int c = 0; c < components_.width; ++c) {
        way.values.push_back(wanted_.at(time_s)[components_.first + c]);
      }
    }
    if (way.interpolation != Interpolation::cubic) return way;
    const bool has_handles = keys_[i].size() == 3 && keys_[i][2].is_object();
    const Handles shares =
        has_handles ? Handles{} : easing_shares(keys_[i].size() == 3 ? keys_[i][2] : *track_easing_);
    for (std::size_t c = 0; c < way.width; ++c) {
      const auto eased = [&](double share) {
        return std::lerp(way.values[c], way.values[way.width + c], share);
      };
      way.handles.push_back(has_handles ? old_.handles[i * way.width + c]
                                        : Handles{shares.out_time, eased(shares.out_value), shares.in_time,
                                                  eased(shares.in_value)});
    }
    way.handles.resize(way.values.size());
    return way;
  }

  [[nodiscard]] bool follows(const Curve& way) const {
    const auto value = [&](double time_s, int component) {
      Vec3 played{0.0};
      evaluate(way, time_s, {&played.x + components_.first, way.width});
      return played[component];
    };
    return wanted_.follows(value, way.times_s[0], way.times_s[1], components_);
  }

  bool move_handles(std::size_t i) {
    Curve way = as_written(i);
    if (way.interpolation != Interpolation::cubic) return false;
    const auto time_s = [&](double share) { return std::lerp(way.times_s[0], way.times_s[1], share); };
    StraightKey out{time_s(way.handles[0].out_time)};
    StraightKey in{time_s(way.handles[0].in_time)};
    for (int c = 0; c < components_.width; ++c) {
      Handles& handles = way.handles[c];
      handles = wanted_.fitted(handles, way.times_s[0], way.times_s[1], components_.first + c);
      out.value[components_.first + c] = handles.out_value;
      in.value[components_.first + c] = handles.in_value;
    }
    if (!follows(way)) return false;
    set_way(i, patch_.object(std::vector{
                   patch_.member("handles", patch_.array(std::vector{writer_.key(out), writer_.key(in)}))}));
    return true;
  }

  void set_way(std::size_t i, const std::string& text) {
    keys_[i].size() == 3 ? patch_.replace(keys_[i][2], text) : patch_.append(keys_[i], text);
  }

  /// The first of `keys` is the written key `i`.
  void straighten(std::size_t i, std::span<const StraightKey> keys) {
    if (keys.empty()) return;
    if (const std::string_view way = KeyWriter::way(keys[0]); way != usual_) {
      set_way(i, json_quoted(way));
    } else if (keys_[i].size() == 3) {
      patch_.remove(keys_[i], keys_[i][2]);
    }
    insert(i + 1, keys.subspan(1));
  }

  void insert(std::size_t position, std::span<const StraightKey> keys) {
    for (const StraightKey& key : keys) patch_.insert(keys_, position, writer_.key(key, usual_));
  }

  JsonPatch& patch_;
  JsonValue keys_;
  std::optional<JsonValue> track_easing_;
  std::string_view usual_ = "linear";  // empty for a Bezier easing
  const Curve& old_;
  Components components_;
  const WantedKeys& wanted_;
  KeyWriter writer_;
};

std::optional<JsonValue> find_named(JsonValue file, std::string_view list, std::string_view name) {
  for (const JsonValue item : file.array_or_empty(list)) {
    if (item.at("name").string() == name) return item;
  }
  return std::nullopt;
}

class RigEditor {
 public:
  RigEditor(const Source& source, const Rig& rig) : rig_(rig), names_(rig, NodeNames::Namespaces::ignored) {
    files_.emplace_back(source.path, source.file.read());
    for (const JsonValue name : source.json->array_or_empty("clip_files")) {
      const std::string relative(name.string());
      const File file = source.open_beside(relative);
      files_.emplace_back(source.resolve(relative).value_or(""), file.read());
    }
  }

  std::vector<EditedFile> apply(std::span<const Edit> edits) {
    for (const auto& [keyed, wanted] : wanted_keys(rig_, edits)) set_keys(keyed, wanted);
    for (const Edit& edit : edits) {
      if (const auto* change = std::get_if<RemoveTrack>(&edit.change)) remove_keys(*change);
      if (const auto* change = std::get_if<SetInherit>(&edit.change)) set_inherit(*change);
      if (const auto* change = std::get_if<SetDeformerStage>(&edit.change)) set_stage(*change);
      if (const auto* change = std::get_if<SetDeformerPivot>(&edit.change)) set_pivot(*change);
    }
    for (const auto& [clip, removed] : removed_tracks_) keep_span(clip, removed);
    std::vector<EditedFile> edited;
    for (const auto& [path, patch] : files_) {
      if (patch.is_changed()) edited.push_back({path, patch.bytes()});
    }
    return edited;
  }

 private:
  struct Written {
    JsonPatch& patch;
    JsonValue json;
  };

  Written written(std::string_view list, std::string_view name) {
    for (auto& [path, patch] : files_) {
      if (const auto json = find_named(patch.root(), list, name)) return {patch, *json};
    }
    fail(ErrorCode::unsupported, "{} is not written in this file", name);
  }

  static std::string_view name_of(Property property) {
    return property == Property::scale ? "scale" : property == Property::euler_deg ? "rotation" : "position";
  }

  /// Which components of a node's property a track keys, if any.
  [[nodiscard]] std::optional<Components> keyed_by(JsonValue track, NodeId node, Property property) const {
    const std::string_view name = track.at("property").string();
    if (!name.starts_with(name_of(property)) || names_.find(track.at("target").string(), track) != node) {
      return std::nullopt;
    }
    if (name != name_of(property)) return Components{name.back() - 'x', 1};
    return property == Property::euler_deg && rig_.dimensions == 2 ? Components{2, 1}
                                                                   : Components{0, rig_.dimensions};
  }

  void set_keys(const KeyedProperty& keyed, const WantedKeys& wanted) {
    const auto [index, node, property] = keyed;
    const Clip& clip = rig_.clips[index];
    const auto [patch, json] = written("clips", clip.name);
    std::vector<bool> has_keys(3);
    for (const JsonValue track : json.array_or_empty("tracks")) {
      const std::optional<Components> components = keyed_by(track, node, property);
      if (!components) continue;
      std::fill_n(has_keys.begin() + components->first, components->width, true);
      const ValueForm form{components->width, [&](JsonValue value) {
                             return value.is_number() ? Vec3{value.number()}
                                                      : read_vector(value, components->width);
                           }};
      if (wanted.changes(*components)) {
        const Curve old = read_curve(track, form, clip.fps);
        TrackEditor(patch, track, old, *components, clip.fps, wanted).edit();
      }
    }
    const auto add_track = [&, &patch = patch, json = json, node = node](std::string_view name,
                                                                         Components components) {
      const auto tracks = json.find("tracks");
      if (!tracks) fail(ErrorCode::unsupported, "{} has no \"tracks\" to add to", clip.name);
      patch.append(*tracks, patch.object(std::vector{
                                patch.member("target", json_quoted(rig_.nodes[node].name)),
                                patch.member("property", json_quoted(name)),
                                patch.member("keys", new_keys_text(patch, components, clip.fps, wanted))}));
    };
    const Components all{0, rig_.dimensions};
    // Keys at rest change no pose, but they stop an engine from keeping the last clip's scale.
    if (property == Property::scale && std::ranges::count(has_keys, true) == 0 && !wanted.changes(all)) {
      add_track(name_of(property), all);
    }
    for (int axis = 0; axis < rig_.dimensions; ++axis) {
      if (has_keys[axis] || !wanted.changes({axis})) continue;
      add_track(fmt::format("{}.{}", name_of(property), "xyz"[axis]), {axis});
    }
  }

  [[nodiscard]] bool is_removed_by(const RemoveTrack& change, JsonValue track) const {
    if (change.property == Property::scale || change.property == Property::translation) {
      return keyed_by(track, change.target, change.property).has_value();
    }
    if (change.property != Property::parameter) return false;
    const Parameter& parameter = rig_.parameters[change.target];
    const std::string_view property = track.at("property").string();
    return track.at("target").string() == parameter.owner &&
           (property == parameter.name || property == "morph." + parameter.name);
  }

  void remove_keys(const RemoveTrack& change) {
    const auto [patch, json] = written("clips", rig_.clips[change.clip].name);
    for (const JsonValue track : json.array_or_empty("tracks")) {
      if (!is_removed_by(change, track)) continue;
      patch.remove(json.at("tracks"), track);
      removed_tracks_[change.clip].insert(track.offset());
    }
  }

  /// A clip with no "length" ends on its last key, which may have gone.
  void keep_span(std::size_t index, const std::set<std::size_t>& removed) {
    const Clip& clip = rig_.clips[index];
    const auto [patch, json] = written("clips", clip.name);
    if (json.find("length")) return;
    double first = 0;
    double last = -HUGE_VAL;
    for (const JsonValue track : json.at("tracks")) {
      if (removed.contains(track.offset())) continue;
      const JsonValue keys = track.at("keys");
      first = std::min(first, std::floor(keys[0][0].number()));
      last = std::max(last, keys[keys.size() - 1][0].number());
    }
    if (last / clip.fps == clip.end_s && (json.find("start") || first / clip.fps == clip.start_s)) return;
    // After the name, where people write them.
    if (!json.find("start") && clip.start_s != 0) {
      patch.insert(json, 1, patch.member("start", json_decimal(clip.start_s * clip.fps)));
    }
    patch.insert(json, 1, patch.member("length", json_decimal((clip.end_s - clip.start_s) * clip.fps)));
  }

  void set_inherit(const SetInherit& change) {
    const auto* mode =
        std::ranges::find(inherit_modes, change.inherit, [](const auto& choice) { return choice.second; });
    if (mode == inherit_modes.end()) {
      fail(ErrorCode::unsupported, "the format has no such way to inherit scale");
    }
    const auto [patch, json] = written("nodes", rig_.nodes[change.node].name);
    patch.set(json, "inherit_scale", json_quoted(mode->first));
  }

  void set_stage(const SetDeformerStage& change) {
    const Deformer& deformer = rig_.deformers[change.deformer];
    const auto [patch, json] = written("deformers", deformer.name);
    patch.set(json, "apply", json_quoted(change.stage == Deformer::Stage::world ? "world" : "node"));
    if (deformer.node != no_id && !json.find("node")) {
      patch.set(json, "node", json_quoted(rig_.nodes[deformer.node].name));
    }
    if (deformer.type == Deformer::Type::squash && change.axis != deformer.axis) {
      patch.set(json, "axis", vector_text(patch, change.axis, {0, rig_.dimensions}, 1));
    }
  }

  void set_pivot(const SetDeformerPivot& change) {
    const Deformer& deformer = rig_.deformers[change.deformer];
    const auto [patch, json] = written("deformers", deformer.name);
    const NodePoint& pivot = change.pivot;
    const std::string offset =
        vector_text(patch, pivot.offset, {0, rig_.dimensions}, glm::length(pivot.offset));
    const std::string_view key = pivot.node == no_id ? "world" : "offset";
    if (const auto old = json.find("pivot"); old && old->is_object() && pivot.node == deformer.pivot.node) {
      return patch.set(*old, key, offset);
    }
    std::vector<std::string> members{patch.member(key, offset)};
    if (pivot.node != no_id) {
      members.insert(members.begin(), patch.member("node", json_quoted(rig_.nodes[pivot.node].name)));
    }
    patch.set(json, "pivot", patch.object(members));
    // These two default to the pivot's node.
    const auto keep = [&, &patch = patch, json = json](std::string_view name, NodeId node) {
      if (pivot.node != deformer.pivot.node && node != no_id && !json.find(name)) {
        patch.set(json, name, json_quoted(rig_.nodes[node].name));
      }
    };
    keep("node", deformer.node);
    keep("follows", deformer.follows.node);
  }

  const Rig& rig_;
  NodeNames names_;
  std::list<std::pair<Path, JsonPatch>> files_;
  std::map<std::size_t, std::set<std::size_t>> removed_tracks_;  // their offsets, by clip
};

EditResult apply_edits(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  return RigEditor(source, rig).apply(edits);
} catch (const InputError& error) {
  if (error.code() != ErrorCode::unsupported) throw;
  return EditRefusal{EditRefusal::Kind::format, error.what()};
}

}  // namespace
}  // namespace native

extern const Editor native_editor{{Edit::Kind::set_track, Edit::Kind::remove_track, Edit::Kind::set_inherit,
                                   Edit::Kind::set_deformer_stage, Edit::Kind::set_deformer_pivot},
                                  native::apply_edits};

}  // namespace riglint
