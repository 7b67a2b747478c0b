#include "formats/native/keys.hpp"

#include <algorithm>
#include <cmath>

#include "formats/native/fields.hpp"

namespace riglint::native {
namespace {

struct Key {
  double frame = 0;
  Vec3 value{0.0};
};

/// A way from one key to the next that fits any two keys: its handles' values are shares of the change.
struct Easing {
  Interpolation interpolation = Interpolation::linear;
  Handles shares;
};

// With the default handle times these are t^2, 1 - (1 - t)^2 and 3t^2 - 2t^3. The first two are exact
// parabolas, which is what a fall and a rise under gravity need.
constexpr Choices<Easing, 5> named_easings{{
    {"linear", {Interpolation::linear}},
    {"step", {Interpolation::step}},
    {"ease_in", {Interpolation::cubic, {.out_value = 0, .in_value = 1.0 / 3}}},
    {"ease_out", {Interpolation::cubic, {.out_value = 2.0 / 3, .in_value = 1}}},
    {"ease_in_out", {Interpolation::cubic, {.out_value = 0, .in_value = 1}}},
}};

Easing read_easing(JsonValue json) {
  if (json.is_string()) return read_choice(json, named_easings);
  if (!json.is_array() || json.size() != 4) {
    json.fail(R"(expected a name such as "step", or a Bezier easing [x1, y1, x2, y2])");
  }
  return {
      Interpolation::cubic,
      {read_number(json[0], 0, 1), read_number(json[1]), read_number(json[2], 0, 1), read_number(json[3])}};
}

Key read_key(JsonValue json, const ValueForm& form, std::size_t most_items) {
  if (!json.is_array() || json.size() < 2 || json.size() > most_items) {
    json.fail(most_items == 2 ? "expected [frame, value]"
                              : "expected [frame, value], or [frame, value, interpolation]");
  }
  return {read_frame(json[0]), form.read(json[1])};
}

void add_eased(const Easing& easing, const Key& from, const Key& to, Curve& curve) {
  curve.segments.push_back(easing.interpolation);
  for (int i = 0; i < static_cast<int>(curve.width); ++i) {
    Handles handles = easing.shares;
    handles.out_value = std::lerp(from.value[i], to.value[i], handles.out_value);
    handles.in_value = std::lerp(from.value[i], to.value[i], handles.in_value);
    curve.handles.push_back(handles);
  }
}

/// A segment with the two handles that a graph editor would show.
void add_handled(JsonValue json, const ValueForm& form, const Key& from, const Key& to, Curve& curve) {
  expect_keys(json, {"handles"});
  const JsonValue pair = json.at("handles");
  if (!pair.is_array() || pair.size() != 2) pair.fail("expected two handles, each [frame, value]");
  const Key out = read_key(pair[0], form, 2);
  const Key in = read_key(pair[1], form, 2);
  const auto share = [&](JsonValue handle) {
    if (to.frame == from.frame) return 0.0;  // after the last key
    return (read_number(handle[0], from.frame, to.frame) - from.frame) / (to.frame - from.frame);
  };
  curve.segments.push_back(Interpolation::cubic);
  for (int i = 0; i < form.width; ++i) {
    curve.handles.push_back({share(pair[0]), out.value[i], share(pair[1]), in.value[i]});
  }
}

std::vector<Key> read_keys(JsonValue list, const ValueForm& form) {
  std::vector<Key> keys;
  for (const JsonValue json : list_of(list, 1, "key")) {
    const Key key = read_key(json, form, 3);
    if (!keys.empty() && key.frame <= keys.back().frame) {
      json.fail(fmt::format("frame {} follows frame {}; each key must be later than the last", key.frame,
                            keys.back().frame));
    }
    keys.push_back(key);
  }
  return keys;
}

}  // namespace

Handles easing_shares(JsonValue easing) { return read_easing(easing).shares; }

Curve read_curve(JsonValue track, const ValueForm& form, double fps) {
  const JsonValue list = track.at("keys");
  const std::vector<Key> keys = read_keys(list, form);
  const auto interpolation = track.find("interpolation");
  const Easing usual = interpolation ? read_easing(*interpolation) : Easing{};

  Curve curve{.width = static_cast<std::size_t>(form.width)};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Key& next = keys[std::min(i + 1, keys.size() - 1)];
    curve.times_s.push_back(keys[i].frame / fps);
    for (int component = 0; component < form.width; ++component) {
      curve.values.push_back(keys[i].value[component]);
    }
    if (list[i].size() == 3 && list[i][2].is_object()) {
      add_handled(list[i][2], form, keys[i], next, curve);
    } else {
      add_eased(list[i].size() == 3 ? read_easing(list[i][2]) : usual, keys[i], next, curve);
    }
  }
  if (std::ranges::count(curve.segments, Interpolation::cubic) == 0) curve.handles = std::vector<Handles>();
  return curve;
}

}  // namespace riglint::native
