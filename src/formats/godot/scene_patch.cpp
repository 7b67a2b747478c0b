#include "formats/godot/scene_patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/godot/values.hpp"
#include "support/text.hpp"

namespace riglint::godot {
namespace {

/// With the digits that a 32-bit float holds, and without the noise of arithmetic about zero.
std::string number_text(double number) {
  return std::abs(number) < 1e-7 ? "0" : fmt::format("{:.7g}", number);
}

/// A number that stands alone is whole unless it has a point.
std::string float_text(double number) {
  const std::string text = number_text(number);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string bracketed(std::string_view open, std::span<const std::string> items, char close, bool is_godot3) {
  return fmt::format("{0}{1}{2}{1}{3}", open, is_godot3 ? " " : "", join(items, ", "), close);
}

std::string call_text(std::string_view name, std::span<const double> numbers, bool is_godot3) {
  std::vector<std::string> items(numbers.size());
  std::ranges::transform(numbers, items.begin(), number_text);
  return bracketed(fmt::format("{}(", name), items, ')', is_godot3);
}

std::string value_text(std::span<const double> numbers, bool is_godot3) {
  const std::size_t count = numbers.size();
  if (count == 1) return float_text(numbers[0]);
  return call_text(count == 2   ? "Vector2"
                   : count == 3 ? "Vector3"
                   : count == 4 ? "Quaternion"
                                : "Transform3D",
                   numbers, is_godot3);
}

std::span<const double> numbers_of(const WrittenTrack& track, std::size_t key) {
  return std::span(track.numbers).subspan(key * track.width, track.width);
}

/// The one array in which a Bezier or 3D track holds its keys.
std::vector<double> flat_keys(const WrittenTrack& track) {
  std::vector<double> flat;
  for (std::size_t key = 0; key < track.times_s.size(); ++key) {
    if (track.type == WrittenTrack::Type::packed) {
      flat.insert(flat.end(), {track.times_s[key], track.eases[key]});
    }
    for (const double number : numbers_of(track, key)) flat.push_back(number);
    if (track.type != WrittenTrack::Type::bezier) continue;
    for (const double number : std::span(track.handles).subspan(4 * key, 4)) flat.push_back(number);
  }
  return flat;
}

std::string keys_text(const WrittenTrack& track, bool is_godot3) {
  const auto array = [&](std::span<const double> numbers) {
    return call_text(is_godot3 ? "PoolRealArray" : "PackedFloat32Array", numbers, is_godot3);
  };
  if (track.type == WrittenTrack::Type::packed) return array(flat_keys(track));
  if (track.type == WrittenTrack::Type::bezier) {
    const std::vector<double> free_handles(track.times_s.size());
    return fmt::format(
        "{{\n{}\"points\": {},\n\"times\": {}\n}}",
        is_godot3 ? "" : "\"handle_modes\": " + call_text("PackedInt32Array", free_handles, false) + ",\n",
        array(flat_keys(track)), array(track.times_s));
  }
  std::vector<std::string> values(track.times_s.size());
  for (std::size_t key = 0; key < values.size(); ++key) {
    values[key] = value_text(numbers_of(track, key), is_godot3);
  }
  const auto update = static_cast<int>(track.update);
  return fmt::format("{{\n\"times\": {},\n\"transitions\": {},\n\"update\": {},\n\"values\": {}\n}}",
                     array(track.times_s), array(track.eases), update,
                     bracketed("[", values, ']', is_godot3));
}

std::string track_text(const WrittenTrack& track, std::string_view number, bool is_godot3) {
  const bool is_packed = track.type == WrittenTrack::Type::packed;
  std::string type = track.type == WrittenTrack::Type::bezier ? "bezier" : "value";
  if (is_packed) type = (track.property == "quaternion" ? "rotation" : track.property) + "_3d";
  std::string path = track.node_path;
  for (const std::string& step : {is_packed ? track.bone : track.property, track.component}) {
    if (!step.empty()) path += ":" + step;
  }
  const int interp = track.interpolation == Interpolation::step
                         ? 0
                         : (track.interpolation == Interpolation::cubic ? 2 : 1) + (track.is_angle ? 2 : 0);
  const std::string state = fmt::format("tracks/{0}/imported = false\ntracks/{0}/enabled = true\n", number);
  const std::string manner =
      fmt::format("tracks/{0}/path = NodePath({1})\ntracks/{0}/interp = {2}\ntracks/{0}/loop_wrap = {3}\n",
                  number, string_literal(path), interp, track.wraps);
  return fmt::format("tracks/{0}/type = \"{1}\"\n{2}tracks/{0}/keys = {3}", number, type,
                     is_godot3 ? manner + state : state + manner, keys_text(track, is_godot3));
}

/// Where a line can be added to a section: past any comment, and before the line break.
std::size_t line_end(std::string_view text, const Section& section) {
  const std::size_t end = std::min(text.find('\n', section.end), text.size());
  const std::size_t next = text.find_first_not_of(" \t\r", section.end);
  if (next < end && text[next] != ';') {
    fail(ErrorCode::unsupported, "the section at line {} shares a line with the next; save it in Godot",
         section.line);
  }
  return end > section.end && text[end - 1] == '\r' ? end - 1 : end;
}

}  // namespace

TextPatch& ScenePatch::patch_of(const ResourceFile& file) {
  const auto known = patches_.find(file.path);
  if (known != patches_.end()) return known->second;
  return patches_.try_emplace(file.path, files_.open(file.path).read()).first->second;
}

/// A call may hold more than these, such as keys past the clip's end.
void ScenePatch::set_numbers(const ResourceFile& file, const Value& value, std::span<const double> numbers) {
  const bool is_alone = value.kind() == Value::Kind::number;
  const std::vector<Value> items = is_alone ? std::vector{value} : value.items();
  for (std::size_t i = 0; i < std::min(items.size(), numbers.size()); ++i) {
    if (std::abs(items[i].number() - numbers[i]) <= 1e-6 * std::max(std::abs(numbers[i]), 1.0)) continue;
    patch_of(file).replace(items[i].first(), items[i].end(),
                           (is_alone ? float_text : number_text)(numbers[i]));
  }
}

void ScenePatch::set_property(const FileSection& node, std::string_view key,
                              std::span<const double> numbers) {
  if (const Value value = node.find(key)) return set_numbers(*node.file, value, numbers);
  TextPatch& patch = patch_of(*node.file);
  patch.insert(line_end(patch.text(), *node.section),
               fmt::format("\n{} = {}", key, value_text(numbers, node.file->is_godot3)));
}

void ScenePatch::set_keys(const Animation& animation, const WrittenTrack& track,
                          const WrittenTrack& changed) {
  const ResourceFile& file = *animation.written.file;
  const Value keys = track.written.find("keys");
  if (track.type != WrittenTrack::Type::value) {
    return set_numbers(file, track.type == WrittenTrack::Type::packed ? keys : keys.find("points"),
                       flat_keys(changed));
  }
  for (std::size_t key = 0; key < changed.times_s.size(); ++key) {
    set_numbers(file, track.values[key], numbers_of(changed, key));
  }
}

void ScenePatch::replace_track(const Animation& animation, const WrittenTrack& old,
                               const WrittenTrack& track) {
  const ResourceFile& file = *animation.written.file;
  patch_of(file).replace(old.written.first, old.written.end,
                         track_text(track, old.written.tag, file.is_godot3));
}

void ScenePatch::add_track(const Animation& animation, const WrittenTrack& track) {
  new_tracks_.try_emplace(animation.written.section, NewTracks{animation.written})
      .first->second.added.push_back(track);
}

void ScenePatch::remove_track(const Animation& animation, const WrittenTrack& track) {
  new_tracks_.try_emplace(animation.written.section, NewTracks{animation.written}).first->second.removed =
      &track;
}

void ScenePatch::add_reset_track(const FileValue& library_map, const WrittenTrack& track) {
  NewReset& reset = new_resets_[{library_map.file->path, library_map.first()}];
  reset.library_map = library_map;
  reset.tracks.push_back(track);
}

void ScenePatch::write_tracks(const NewTracks& tracks) {
  const ResourceFile& file = *tracks.animation.file;
  TextPatch& patch = patch_of(file);
  std::size_t number = numbered_groups(*tracks.animation.section, "tracks/").size();
  if (tracks.removed != nullptr) {
    const Section& removed = tracks.removed->written;
    patch.remove(patch.text().find_last_not_of(" \t\r\n", removed.first - 1) + 1, removed.end);
    --number;
  }
  for (const WrittenTrack& track : tracks.added) {
    patch.insert(line_end(patch.text(), *tracks.animation.section),
                 "\n" + track_text(track, std::to_string(number++), file.is_godot3));
  }
}

/// A resource must come before the one that uses it.
void ScenePatch::write_reset(const NewReset& reset, std::size_t number) {
  const FileValue& map = reset.library_map;
  std::string id = fmt::format("Animation_reset{}", number);
  while (map.file->internal.contains(id)) id += 'x';
  std::string text = fmt::format("[sub_resource type=\"Animation\" id=\"{}\"]\nlength = 0.001\n", id);
  for (std::size_t i = 0; i < reset.tracks.size(); ++i) {
    text += track_text(reset.tracks[i], std::to_string(i), false) + "\n";
  }
  const std::vector<Section>& sections = map.file->text.sections();
  TextPatch& patch = patch_of(*map.file);
  patch.insert(std::ranges::lower_bound(sections, map.end(), {}, &Section::end)->first, text + "\n");
  const std::size_t first = map.entries().front().first;
  patch.insert(first,
               fmt::format("{}\"RESET\": SubResource(\"{}\"),\n", patch.text()[first] == '&' ? "&" : "", id));
}

std::vector<EditedFile> ScenePatch::finish() {
  for (const auto& [section, tracks] : new_tracks_) write_tracks(tracks);
  std::size_t resets = 0;
  for (const auto& [library, reset] : new_resets_) write_reset(reset, ++resets);
  std::vector<EditedFile> edited;
  edited.reserve(patches_.size());
  for (const auto& [path, patch] : patches_) edited.push_back({path, patch.bytes()});
  return edited;
}

}  // namespace riglint::godot
