#include "formats/native/edit_keys.hpp"

#include <cmath>
#include <optional>
#include <vector>

#include "formats/native/keys.hpp"

namespace riglint::native {
namespace {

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

}  // namespace

std::string vector_text(const JsonPatch& patch, const Vec3& value, Components components, double size) {
  std::vector<std::string> numbers;
  numbers.reserve(components.width);
  for (int c = 0; c < components.width; ++c) {
    numbers.push_back(json_decimal(value[components.first + c], size));
  }
  return components.width == 1 ? numbers[0] : patch.array(numbers);
}

void edit_keys(JsonPatch& patch, JsonValue track, const Curve& old, Components components, double fps,
               const WantedKeys& wanted) {
  TrackEditor(patch, track, old, components, fps, wanted).edit();
}

std::string new_keys_text(const JsonPatch& patch, Components components, double fps,
                          const WantedKeys& wanted) {
  const KeyWriter writer(patch, components, fps, wanted);
  std::vector<std::string> keys;
  for (const StraightKey& key : wanted.all_keys(components)) keys.push_back(writer.key(key));
  return patch.array(keys);
}

}  // namespace riglint::native
