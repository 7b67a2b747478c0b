#include "formats/unity/editor.hpp"

#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "formats/text_patch.hpp"
#include "formats/unity/asset.hpp"
#include "formats/unity/new_keys.hpp"

namespace riglint::unity {
namespace {

/// How a clip names a transform's property.
struct CurveNames {
  std::string_view list;
  std::string_view editor_attribute;
  int binding_attribute = 0;
};

CurveNames curve_names(Property property) {
  if (property == Property::translation) return {"m_PositionCurves", "m_LocalPosition", 1};
  if (property == Property::scale) return {"m_ScaleCurves", "m_LocalScale", 3};
  return {"m_EulerCurves", "localEulerAnglesRaw", 4};
}

/// What one curve of a clip is to become. With no tracks, it goes.
struct CurveChange {
  std::vector<const Track*> tracks;
  Vec3 rest{0.0};
};

/// By path and property.
using ClipChanges = std::map<std::pair<std::string, Property>, CurveChange>;

std::string number_text(double number) {
  if (!std::isfinite(number)) return "Infinity";
  if (is_same_number(number, Key::hermite_weight)) return "0.33333334";
  std::string text = fmt::format("{:.{}f}", number, std::abs(number) < 1 ? 7 : std::abs(number) < 10 ? 6 : 5);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string path_scalar(const std::string& path) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_/.() ").find(c) != std::string::npos;
  };
  return std::ranges::all_of(path, is_plain) && !path.starts_with(' ') && !path.ends_with(' ')
             ? path
             : yaml_quoted(path);
}

int weighted_mode(const KeyTable& table, std::size_t key) {
  int mode = 0;
  for (const std::vector<Key>& keys : table) {
    if (!is_same_number(keys[key].in_weight, Key::hermite_weight)) mode |= 1;
    if (!is_same_number(keys[key].out_weight, Key::hermite_weight)) mode |= 2;
  }
  return mode;
}

/// Free tangents, which the editor leaves as they are: bit 0 breaks them, and each side can be constant.
int tangent_mode(const Key& key) {
  const int steps = (std::isfinite(key.in_slope) ? 0 : 3 << 1) | (std::isfinite(key.out_slope) ? 0 : 3 << 5);
  return steps | (steps != 0 || !is_same_number(key.in_slope, key.out_slope) ? 1 : 0);
}

/// Lines that are to be added, with no indent.
using Lines = std::vector<std::string>;

/// What goes from a list, and what comes: each new item before the old one of that index.
struct ListChange {
  std::set<std::size_t> removed;
  std::multimap<std::size_t, Lines> added;
  static constexpr std::size_t at_end = std::string::npos;
};

class ClipEditor {
 public:
  ClipEditor(TextPatch& patch, const ObjectText& clip)
      : patch_(patch), tree_(clip.parse()), fields_(tree_.fields()), fps_(sample_rate_of(fields_)) {
    bool has_curves = fields_["m_FloatCurves"].item(0) || fields_["m_PPtrCurves"].item(0);
    for (const CurveList& list : curve_lists) {
      const Yaml curve = fields_[list.key].item(0);
      has_curves = has_curves || curve;
      if (const Yaml key = curve["curve"]["m_Curve"].item(0)) sample_key_ = key;
    }
    // Where Unity left a list empty beside curves, it makes that list from them, and a part would hide the
    // rest.
    has_editor_curves_ = editor_curves() && (editor_curves().item(0) || !has_curves);
    has_bindings_ = bindings() && (bindings().item(0) || (!has_curves && !fields_["m_Legacy"].flag()));
  }

  void apply(const ClipChanges& changes) {
    for (const auto& [curve, change] : changes) {
      if (change.tracks.empty()) {
        remove_curve(curve.first, curve_names(curve.second));
      } else {
        set_curve(curve.first, curve_names(curve.second), change);
      }
    }
    for (const auto& [key, change] : played_changes_) change_list(fields_[key], change);
    change_list(editor_curves(), editor_change_);
    change_list(bindings(), binding_change_);
  }

 private:
  [[nodiscard]] Yaml editor_curves() const { return fields_["m_EditorCurves"]; }
  [[nodiscard]] Yaml bindings() const { return fields_["m_ClipBindingConstant"]["genericBindings"]; }

  static std::vector<std::size_t> curves_in(const Yaml& list, const std::string& path,
                                            std::string_view attribute = "") {
    std::vector<std::size_t> found;
    const std::vector<Yaml> items = list.items();
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (items[i]["path"].text() == path && items[i]["attribute"].text() == attribute) found.push_back(i);
    }
    return found;
  }

  static std::string editor_attribute(const CurveNames& names, std::size_t axis) {
    return fmt::format("{}.{}", names.editor_attribute, axis_names[axis]);
  }

  static std::int64_t path_hash(const std::string& path) {
    return static_cast<std::int64_t>(crc32_z(0, reinterpret_cast<const Bytef*>(path.data()), path.size()));
  }

  void remove_curve(const std::string& path, const CurveNames& names) {
    for (const std::size_t index : curves_in(fields_[names.list], path)) {
      played_changes_[names.list].removed.insert(index);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (const std::size_t index : curves_in(editor_curves(), path, editor_attribute(names, axis))) {
        editor_change_.removed.insert(index);
      }
    }
    const std::vector<Yaml> items = bindings().items();
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (items[i]["path"].integer() == path_hash(path) &&
          items[i]["attribute"].integer() == names.binding_attribute &&
          items[i].either("typeID", "classID").integer() == class_id::transform) {
        binding_change_.removed.insert(i);
      }
    }
  }

  void set_curve(const std::string& path, const CurveNames& names, const CurveChange& change) {
    const std::vector<std::size_t> found = curves_in(fields_[names.list], path);
    const Yaml keys = found.empty() ? Yaml() : fields_[names.list].item(found.back())["curve"]["m_Curve"];
    KeyTable old;
    for (std::size_t axis = 0; axis < 3; ++axis) old.push_back(read_keys(keys, axis_names[axis], fps_));
    const KeyTable table = keys_for(change.tracks, change.rest, old);
    if (keys) {
      change_keys(keys, old, table);
    } else {
      Lines lines = curve_lines(table);
      lines.push_back("path: " + path_scalar(path));
      played_changes_[names.list].added.emplace(ListChange::at_end, std::move(lines));
      if (has_bindings_) add_binding(path, names);
    }
    for (std::size_t axis = 0; axis < 3 && has_editor_curves_; ++axis) {
      if (!std::ranges::equal(old[axis], table[axis], is_same_key)) {
        set_editor_curve(path, editor_attribute(names, axis), table[axis]);
      }
    }
  }

  /// An axis may have fewer keys there than the curve that plays, and gains only those that it needs.
  void set_editor_curve(const std::string& path, const std::string& attribute,
                        const std::vector<Key>& wanted) {
    const std::vector<std::size_t> found = curves_in(editor_curves(), path, attribute);
    if (!found.empty()) {
      const Yaml keys = editor_curves().item(found.back())["curve"]["m_Curve"];
      const std::vector<Key> old = read_keys(keys, "", fps_);
      return change_keys(keys, {old}, without_idle_keys({wanted}, old));
    }
    Lines lines = curve_lines({wanted});
    lines.insert(lines.end(), {"attribute: " + attribute, "path: " + path_scalar(path), "classID: 4",
                               "script: {fileID: 0}"});
    const Yaml sample = editor_curves().item(0);
    if (sample["flags"]) lines.emplace_back("flags: 0");
    if (sample["serializedVersion"]) {
      lines.insert(lines.begin(), "serializedVersion: " + sample["serializedVersion"].text());
    }
    editor_change_.added.emplace(ListChange::at_end, std::move(lines));
  }

  /// With the fields of the clip's other bindings, which differ by Unity's version.
  void add_binding(const std::string& path, const CurveNames& names) {
    const YamlTree usual("{serializedVersion: 2, path, attribute, script, typeID, customType, isPPtrCurve}");
    const Yaml sample = bindings().item(0) ? bindings().item(0) : usual.root();
    const std::map<std::string_view, std::string> values{
        {"serializedVersion", sample["serializedVersion"].text()},
        {"path", std::to_string(path_hash(path))},
        {"attribute", std::to_string(names.binding_attribute)},
        {"script", "{fileID: 0}"},
        {"typeID", "4"},
        {"classID", "4"},
        {"customType", names.binding_attribute == 4 ? "4" : "0"}};
    Lines lines;
    for (const Yaml& field : sample.items()) {
      const auto value = values.find(field.key());
      lines.push_back(fmt::format("{}: {}", field.key(), value != values.end() ? value->second : "0"));
    }
    binding_change_.added.emplace(ListChange::at_end, std::move(lines));
  }

  [[nodiscard]] Lines key_lines(const KeyTable& table, std::size_t key) const {
    const auto field = [&](std::string_view name, double Key::*number) {
      const auto of = [&](std::size_t axis) { return number_text(table[axis][key].*number); };
      return table.size() == 1 ? fmt::format("{}: {}", name, of(0))
                               : fmt::format("{}: {{x: {}, y: {}, z: {}}}", name, of(0), of(1), of(2));
    };
    Lines lines{fmt::format("time: {}", static_cast<float>(table.front()[key].time_s)),
                field("value", &Key::value), field("inSlope", &Key::in_slope),
                field("outSlope", &Key::out_slope),
                fmt::format("tangentMode: {}", table.size() == 1 ? tangent_mode(table.front()[key]) : 0)};
    if (!sample_key_ || sample_key_["weightedMode"]) {
      lines.insert(lines.end(), {fmt::format("weightedMode: {}", weighted_mode(table, key)),
                                 field("inWeight", &Key::in_weight), field("outWeight", &Key::out_weight)});
    }
    const std::string version = sample_key_ ? sample_key_["serializedVersion"].text() : "3";
    if (!version.empty()) lines.insert(lines.begin(), "serializedVersion: " + version);
    return lines;
  }

  [[nodiscard]] Lines curve_lines(const KeyTable& table) const {
    Lines lines{"curve:", "  serializedVersion: 2", "  m_Curve:"};
    for (std::size_t key = 0; key < table.front().size(); ++key) {
      const Lines fields = key_lines(table, key);
      for (std::size_t i = 0; i < fields.size(); ++i) lines.push_back((i == 0 ? "  - " : "    ") + fields[i]);
    }
    lines.insert(lines.end(), {"  m_PreInfinity: 2", "  m_PostInfinity: 2", "  m_RotationOrder: 4"});
    return lines;
  }

  void change_keys(const Yaml& list, const KeyTable& old, const KeyTable& table) {
    const std::vector<Yaml> items = list.items();
    ListChange change;
    for (std::size_t i = 0; i < items.size(); ++i) change.removed.insert(i);
    for (std::size_t key = 0; key < table.front().size(); ++key) {
      const double time_s = table.front()[key].time_s;
      if (const Key* was = key_at(old.front(), time_s)) {
        const auto index = static_cast<std::size_t>(was - old.front().data());
        change.removed.erase(index);
        change_key(items[index], table, key);
      } else {
        const auto next = std::ranges::lower_bound(old.front(), time_s, {}, &Key::time_s);
        change.added.emplace(next - old.front().begin(), key_lines(table, key));
      }
    }
    change_list(list, change);
  }

  void change_key(const Yaml& item, const KeyTable& table, std::size_t key) {
    const auto set = [&](const Yaml& written, double number) {
      if (!written || is_same_number(written.number(), number)) return false;
      patch_.replace(written.first(), written.end(), number_text(number));
      return true;
    };
    const std::int64_t weighted = weighted_mode(table, key) | item["weightedMode"].integer();
    set(item["weightedMode"], static_cast<double>(weighted));
    for (std::size_t axis = 0; axis < table.size(); ++axis) {
      const Key& wanted = table[axis][key];
      const auto field = [&](std::string_view name) {
        return table.size() == 1 ? item[name] : item[name][axis_names[axis]];
      };
      set(field("value"), wanted.value);
      const bool turns_in = set(field("inSlope"), wanted.in_slope);
      const bool turns_out = set(field("outSlope"), wanted.out_slope);
      if (table.size() == 1 && (turns_in || turns_out)) set(item["tangentMode"], tangent_mode(wanted));
      if ((weighted & 1) != 0) set(field("inWeight"), wanted.in_weight);
      if ((weighted & 2) != 0) set(field("outWeight"), wanted.out_weight);
    }
  }

  [[nodiscard]] std::size_t line_end(std::size_t offset) const {
    return std::min(patch_.text().find_first_of("\r\n", offset), patch_.text().size());
  }

  /// A plain key, and then `[]`, nothing, or items on lines of their own.
  [[nodiscard]] bool is_as_unity_writes(const Yaml& list) const {
    return patch_.text().substr(list.key_first()).starts_with(list.key() + ":") && !list.is_map() &&
           list.text().empty() && !(list.is_flow() && list.item(0));
  }

  /// An item's text runs from the end of the line before it to the end of its own last line.
  void change_list(const Yaml& list, const ListChange& change) {
    if (change.removed.empty() && change.added.empty()) return;
    const std::vector<Yaml> items = list.items();
    if (!list || !is_as_unity_writes(list)) {
      fail(ErrorCode::unsupported, "its lists are not laid out as Unity writes them; save it in Unity");
    }
    const std::size_t after_key = list.key_first() + list.key().size() + 1;
    const std::string_view indent =
        patch_.indent_at(items.empty() ? list.key_first() : items.front().first());
    const auto start_of = [&](std::size_t index) {
      return line_end(index == 0 || items.empty() ? after_key
                                                  : items[std::min(index, items.size()) - 1].end());
    };
    if (items.empty()) patch_.remove(after_key, start_of(0));
    if (change.added.empty() && change.removed.size() == items.size()) patch_.insert(after_key, " []");
    for (const auto& [before, lines] : change.added) {
      std::string text;
      for (const std::string& line : lines) {
        text += fmt::format("\n{}{} {}", indent, text.empty() ? '-' : ' ', line);
      }
      patch_.insert(start_of(before), std::move(text));
    }
    for (const std::size_t index : change.removed) patch_.remove(start_of(index), start_of(index + 1));
  }

  TextPatch& patch_;
  YamlTree tree_;
  Yaml fields_;
  double fps_;
  Yaml sample_key_;  // new keys have its fields
  bool has_editor_curves_ = false;
  bool has_bindings_ = false;
  std::map<std::string_view, ListChange> played_changes_;
  ListChange editor_change_;
  ListChange binding_change_;
};

/// From the Animator's object.
std::string path_from_owner(const Rig& rig, NodeId owner, NodeId node) {
  if (!is_within(rig, node, owner)) {
    fail(ErrorCode::unsupported, "{} is not under the Animator that plays the clip", rig.nodes[node].name);
  }
  std::string path;
  for (; node != owner; node = rig.nodes[node].parent) path.insert(0, "/" + rig.nodes[node].name);
  return path.empty() ? path : path.substr(1);
}

/// By document, and by the clip's index there.
using FileChanges = std::map<std::uint32_t, std::map<std::uint32_t, ClipChanges>>;

/// Starts from the tracks that the clip has.
CurveChange& change_to(FileChanges& changes, const Rig& rig, const Clip& clip, NodeId target,
                       Property property) {
  if (property != Property::translation && property != Property::scale && property != Property::euler_deg) {
    fail(ErrorCode::unsupported,
         "it takes keys other than position, scale and Euler angles, such as quaternions, and those are not "
         "rewritten");
  }
  const Document& document = rig.document_of(clip.place);
  if (!document.origin.why_read_only.empty()) {
    fail(ErrorCode::unsupported, "{}", document.origin.why_read_only);
  }
  const auto [entry, is_new] = changes[clip.place.document][clip.place.index].try_emplace(
      {path_from_owner(rig, clip.owner, target), property});
  if (!is_new) return entry->second;
  const Node& node = rig.nodes[target];
  entry->second.rest = property == Property::translation ? node.rest.translation
                       : property == Property::scale     ? node.rest_scale()
                                                         : node.rest.euler_deg;
  for (const Track& track : clip.tracks) {
    if (track.target == target && track.property == property) entry->second.tracks.push_back(&track);
  }
  return entry->second;
}

void edit_clips(TextPatch& patch, const FileChanges::mapped_type& clips) {
  std::uint32_t index = 0;
  for (const ObjectText& object : cut_objects(patch.text())) {
    if (object.class_id != class_id::animation_clip) continue;
    if (const auto found = clips.find(index++); found != clips.end()) {
      ClipEditor(patch, object).apply(found->second);
    }
  }
}

EditResult apply_edits(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  FileChanges changes;
  for (const Edit& edit : edits) {
    if (const auto* set = std::get_if<SetTrack>(&edit.change)) {
      change_to(changes, rig, rig.clips[set->clip], set->track.target, set->track.property)
          .tracks.push_back(&set->track);
    } else if (const auto* remove = std::get_if<RemoveTrack>(&edit.change)) {
      change_to(changes, rig, rig.clips[remove->clip], remove->target, remove->property).tracks.clear();
    }
  }
  std::vector<EditedFile> edited;
  for (const auto& [document, clips] : changes) {
    const Path path = path_from_utf8(rig.documents[document].path);
    TextPatch patch(source.files.open(path).read());
    try {
      edit_clips(patch, clips);
    } catch (const InputError& error) {
      if (error.code() == ErrorCode::unsupported) throw;
      // The reader passes over the editor's copy of the curves, so damage there is first met here.
      fail(ErrorCode::unsupported, "{}: {}", path_text(path), error.what());
    }
    if (patch.is_changed()) edited.push_back({path, patch.bytes()});
  }
  return edited;
} catch (const InputError& error) {
  if (error.code() != ErrorCode::unsupported) throw;
  return EditRefusal{EditRefusal::Kind::storage, error.what()};
}

}  // namespace

const Editor editor{.kinds = {Edit::Kind::set_track, Edit::Kind::remove_track}, .apply = apply_edits};

}  // namespace riglint::unity
