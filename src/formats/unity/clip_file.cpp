#include "formats/unity/clip_file.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "formats/unity/asset.hpp"
#include "support/text.hpp"

namespace riglint::unity {
namespace {

/// Unity's times have 32 bits, so a key on a frame may lie just after it, and a step would come a frame late.
double on_frame(double time_s, double fps) {
  const double frame = std::round(time_s * fps);
  return std::abs(time_s * fps - frame) < 1e-4 + 3e-7 * std::abs(frame) ? frame / fps : time_s;
}

bool holds(const Key& from, const Key& to) { return !std::isfinite(from.out_slope + to.in_slope); }

bool is_flat(const Key& from, const Key& to) {
  return from.value == to.value && (holds(from, to) || (from.out_slope == 0 && to.in_slope == 0));
}

/// Whether any axis that changes holds its value after this key, and whether any glides.
std::pair<bool, bool> steps_and_glides(std::span<const std::vector<Key>> axes, std::size_t key) {
  bool steps = false;
  bool glides = false;
  for (const std::vector<Key>& keys : axes) {
    if (!is_flat(keys[key], keys[key + 1])) (holds(keys[key], keys[key + 1]) ? steps : glides) = true;
  }
  return {steps, glides};
}

Handles handles_between(const Key& from, const Key& to) {
  if (holds(from, to)) return {.out_value = from.value, .in_value = from.value};
  const double length_s = to.time_s - from.time_s;
  return {from.out_weight, from.value + from.out_weight * length_s * from.out_slope, 1 - to.in_weight,
          to.value - to.in_weight * length_s * to.in_slope};
}

Curve curve_through(std::span<const std::vector<Key>> axes) {
  Curve curve{.width = axes.size(), .interpolation = Interpolation::cubic, .is_quaternion = axes.size() == 4};
  const std::size_t count = axes.front().size();
  for (std::size_t key = 0; key < count; ++key) {
    const bool is_last = key + 1 == count;
    curve.times_s.push_back(axes.front()[key].time_s);
    curve.segments.push_back(!is_last && steps_and_glides(axes, key).first ? Interpolation::step
                                                                           : Interpolation::cubic);
    for (const std::vector<Key>& keys : axes) {
      curve.values.push_back(keys[key].value);
      curve.handles.push_back(handles_between(keys[key], keys[is_last ? key : key + 1]));
    }
  }
  if (std::ranges::count(curve.segments, Interpolation::step) == 0) curve.segments.clear();
  return curve;
}

/// Empty where there is no key.
std::vector<Curve> read_curves(const Yaml& keys, std::size_t width, double fps) {
  std::vector<std::vector<Key>> axes;
  axes.reserve(width);
  for (std::size_t i = 0; i < width; ++i) {
    axes.push_back(read_keys(keys, width == 1 ? "" : axis_names[i], fps));
  }
  if (axes.front().empty()) return {};
  for (std::size_t key = 0; width == 3 && key + 1 < axes.front().size(); ++key) {
    if (steps_and_glides(axes, key) == std::pair(true, true)) {
      return {curve_through({&axes[0], 1}), curve_through({&axes[1], 1}), curve_through({&axes[2], 1})};
    }
  }
  return {curve_through(axes)};
}

double time_of(const Yaml& key, double earliest_s, double fps) {
  const double time_s = on_frame(key["time"].number(), fps);
  if (!std::isfinite(time_s) || time_s < earliest_s) {
    fail(ErrorCode::malformed, "line {}: a key's time is not finite, or is out of order", key["time"].line());
  }
  return time_s;
}

StoredCurve curve_header(const Yaml& item) {
  return {.path = item["path"].text(),
          .line = item.line(),
          .class_id = static_cast<int>(item["classID"].integer()),
          .attribute = item["attribute"].text()};
}

/// Of all that a clip can key on a component, only these change what is drawn where.
bool changes_picture(const StoredCurve& curve) {
  constexpr std::array<std::string_view, 7> attributes{"m_IsActive", "m_Enabled", "m_Color.a", "m_FlipX",
                                                       "m_FlipY",    "m_Size.x",  "m_Size.y"};
  return std::ranges::count(attributes, curve.attribute) > 0 || curve.attribute.starts_with("blendShape.");
}

void read_transform_curves(const Yaml& fields, StoredClip& clip) {
  for (const CurveList& list : curve_lists) {
    for (const Yaml& item : fields[list.key].items()) {
      StoredCurve& curve = clip.curves.emplace_back(curve_header(item));
      curve.property = list.property;
      curve.curves = read_curves(item["curve"]["m_Curve"], list.width, clip.fps);
      const std::int64_t order = item["curve"]["m_RotationOrder"].integer(-1);
      if (order >= 0 && order < 6) curve.order = static_cast<EulerOrder>(order);
    }
  }
  if (fields["m_CompressedRotationCurves"].item(0)) {
    clip.unsimulated.emplace_back("compressed rotation curves");
  }
}

void read_component_curves(const Yaml& fields, StoredClip& clip) {
  for (const Yaml& item : fields["m_FloatCurves"].items()) {
    StoredCurve& curve = clip.curves.emplace_back(curve_header(item));
    if (changes_picture(curve)) curve.curves = read_curves(item["curve"]["m_Curve"], 1, clip.fps);
    if (curve.class_id == class_id::animator && curve.attribute.starts_with("RootT.")) {
      add_missing(clip.unsimulated, {"root motion, and a Humanoid's muscles"});
    }
  }
  for (const Yaml& item : fields["m_PPtrCurves"].items()) {
    StoredCurve& curve = clip.curves.emplace_back(curve_header(item));
    if (curve.attribute != "m_Sprite" || !item["curve"].item(0)) continue;
    Curve& swaps = curve.curves.emplace_back(Curve{.interpolation = Interpolation::step});
    for (const Yaml& key : item["curve"].items()) {
      swaps.times_s.push_back(
          time_of(key, swaps.times_s.empty() ? -HUGE_VAL : swaps.times_s.back(), clip.fps));
      swaps.values.push_back(static_cast<double>(curve.sprites.size()));
      curve.sprites.push_back(reference_of(key["value"]));
    }
  }
}

void read_timing(const Yaml& fields, StoredClip& clip) {
  const Yaml settings = fields["m_AnimationClipSettings"];
  // Before Unity 5 a legacy clip had the type 1.
  const bool is_legacy = fields["m_Legacy"].flag() || fields["m_AnimationType"].integer() == 1;
  clip.asks_for_loop = is_legacy ? fields["m_WrapMode"].integer() == 2 : settings["m_LoopTime"].flag();
  clip.leaves_wrap_to_player = is_legacy && fields["m_WrapMode"].integer() == 0;
  for (const StoredCurve& curve : clip.curves) {
    if (!curve.curves.empty()) clip.length_s = std::max(clip.length_s, curve.curves.front().times_s.back());
  }
  if (!is_legacy) clip.length_s = on_frame(settings["m_StopTime"].number(clip.length_s), clip.fps);
  if (!std::isfinite(clip.length_s) || clip.length_s < 0) {
    fail(ErrorCode::malformed, "line {}: m_StopTime is no length of time", settings["m_StopTime"].line());
  }
}

StoredClip parse_clip(ObjectText object) {
  // Most of a clip's text is the editor's copy of its curves, which comes after all that plays.
  const std::size_t settings = object.body.find("\n  m_AnimationClipSettings:");
  object.body = object.body.substr(0, object.body.find("\n  m_EditorCurves:", settings));
  const YamlTree tree = object.parse();
  const Yaml fields = tree.fields();
  if (!fields["m_SampleRate"]) fail(ErrorCode::malformed, "line {}: the clip is cut short", object.line);
  StoredClip clip{
      .name = fields["m_Name"].text(), .line = fields["m_Name"].line(), .fps = sample_rate_of(fields)};
  read_transform_curves(fields, clip);
  read_component_curves(fields, clip);
  read_timing(fields, clip);
  return clip;
}

}  // namespace

std::vector<Key> read_keys(const Yaml& keys, std::string_view axis, double fps) {
  std::vector<Key> read;
  for (const Yaml& item : keys.items()) {
    const auto number = [&](std::string_view name, double otherwise = 0) {
      return (axis.empty() ? item[name] : item[name][axis]).number(otherwise);
    };
    const auto weight = [&](std::string_view name, int bit) {
      const double stored = (item["weightedMode"].integer() & bit) != 0 ? number(name, NAN) : NAN;
      return std::isnan(stored) ? Key::hermite_weight : std::clamp(stored, 0.0, 1.0);
    };
    read.push_back({time_of(item, read.empty() ? -HUGE_VAL : read.back().time_s, fps), number("value"),
                    number("inSlope"), number("outSlope"), weight("inWeight", 1), weight("outWeight", 2)});
    if (!std::isfinite(read.back().value)) {
      fail(ErrorCode::malformed, "line {}: a key's value is not finite", item["value"].line());
    }
  }
  return read;
}

double sample_rate_of(const Yaml& clip) {
  const double fps = clip["m_SampleRate"].number();
  return fps > 0 && std::isfinite(fps) ? fps : 60;
}

const StoredClip& read_clip(const Files& files, const Path& path, FileId id) {
  const std::string text = read_text(files, path);
  // By content, since a repair changes it.
  const std::string key =
      fmt::format("{} {} {} {}", std::hash<std::string>()(text), text.size(), id, path_text(path));
  return files.memo().get<StoredClip>(key, [&] {
    std::uint32_t index = 0;
    for (const ObjectText& object : cut_objects(text)) {
      if (object.class_id != class_id::animation_clip) continue;
      if (object.id == id) {
        StoredClip clip = parse_clip(object);
        clip.index = index;
        return clip;
      }
      ++index;
    }
    fail(ErrorCode::malformed, "it has no clip with the fileID {}", id);
  });
}

}  // namespace riglint::unity
