#include "formats/godot/animation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "formats/godot/values.hpp"

namespace riglint::godot {
namespace {

/// Godot takes times this near as equal, and writes them with six digits.
constexpr double same_time_s = 1e-5;

double snapped_to_frame(double time_s) {
  const double frame_s = std::round(time_s * frames_per_second) / frames_per_second;
  return std::abs(frame_s - time_s) < same_time_s ? frame_s : time_s;
}

void read_path(WrittenTrack& track) {
  const std::string path = track.written.find("path").string();
  const std::size_t first = std::min(path.find(':'), path.size());
  const std::size_t second = std::min(path.find(':', first + 1), path.size());
  track.node_path = first == 0 ? "." : path.substr(0, first);
  if (first < path.size()) track.property = path.substr(first + 1, second - first - 1);
  if (second < path.size()) track.component = path.substr(second + 1);
}

void read_value_keys(WrittenTrack& track, bool is_godot3) {
  const std::vector<Entry> keys = track.written.find("keys").entries();
  track.times_s = find_entry(keys, "times").numbers();
  track.eases = find_entry(keys, "transitions").numbers();
  if (track.eases.empty()) track.eases.resize(track.times_s.size(), 1);
  track.values = find_entry(keys, "values").items();
  const double update = find_entry(keys, "update").number();
  if (update == 1) track.update = WrittenTrack::Update::discrete;
  if (is_godot3 && update == 2) track.update = WrittenTrack::Update::trigger;
  if (is_godot3 && update == 3) track.update = WrittenTrack::Update::capture;
  for (const Value& value : track.values) {
    const bool is_flag = value.written() == "true" || value.written() == "false";
    const std::vector<double> numbers = is_flag ? std::vector{value.flag() ? 1.0 : 0.0} : value.numbers();
    if (is_flag && is_godot3) track.interpolation = Interpolation::step;
    if (numbers.empty() || value.call_name().ends_with("Resource") ||
        (track.width != 0 && numbers.size() != track.width)) {
      track.width = 0;
      return track.numbers.clear();
    }
    track.width = numbers.size();
    track.numbers.insert(track.numbers.end(), numbers.begin(), numbers.end());
  }
}

/// These two return whether the numbers make whole keys.
bool read_bezier_keys(WrittenTrack& track) {
  const std::vector<Entry> keys = track.written.find("keys").entries();
  track.type = WrittenTrack::Type::bezier;
  // Godot plays the handles, whatever `interp` says.
  track.interpolation = Interpolation::cubic;
  track.is_angle = false;
  track.times_s = find_entry(keys, "times").numbers();
  track.eases.resize(track.times_s.size(), 1);
  track.width = 1;
  const std::vector<double> points = find_entry(keys, "points").numbers();
  for (std::size_t i = 0; i < points.size(); ++i) {
    (i % 5 == 0 ? track.numbers : track.handles).push_back(points[i]);
  }
  return points.size() == 5 * track.times_s.size();
}

bool read_packed_keys(WrittenTrack& track, std::string_view type) {
  track.type = WrittenTrack::Type::packed;
  track.bone =
      std::exchange(track.property, type == "rotation_3d" ? "quaternion" : type.substr(0, type.find('_')));
  track.width = type == "rotation_3d" ? 4 : 3;
  const std::vector<double> flat = track.written.find("keys").numbers();
  for (std::size_t i = 0; i < flat.size(); ++i) {
    const std::size_t column = i % (track.width + 2);
    (column == 0 ? track.times_s : column == 1 ? track.eases : track.numbers).push_back(flat[i]);
  }
  return flat.size() % (track.width + 2) == 0;
}

/// What is wrong with the keys, or nothing.
std::string_view read_keys(WrittenTrack& track, std::string_view type, bool is_godot3) {
  bool is_whole = true;
  if (type == "value") {
    read_value_keys(track, is_godot3);
    is_whole = track.values.size() == track.times_s.size() && track.eases.size() == track.times_s.size();
  } else {
    is_whole = type == "bezier" ? read_bezier_keys(track) : read_packed_keys(track, type);
  }
  if (!is_whole) return "its times and values differ in number";
  for (const std::vector<double>* numbers : {&track.times_s, &track.eases, &track.numbers, &track.handles}) {
    if (!std::ranges::all_of(*numbers, [](double n) { return std::isfinite(n); })) {
      return "a key is not finite";
    }
  }
  std::ranges::transform(track.times_s, track.times_s.begin(), snapped_to_frame);
  return std::ranges::is_sorted(track.times_s) ? "" : "its keys are out of order in time";
}

void drop_keys_after(double length_s, WrittenTrack& track) {
  const auto count = static_cast<std::size_t>(
      std::ranges::upper_bound(track.times_s, length_s + same_time_s) - track.times_s.begin());
  track.times_s.resize(count);
  track.eases.resize(count);
  track.numbers.resize(count * track.width);
  if (track.type == WrittenTrack::Type::value) track.values.resize(count);
  if (track.type == WrittenTrack::Type::bezier) track.handles.resize(4 * count);
}

/// Builds one curve, span by span.
class CurveMaker {
 public:
  CurveMaker(const Animation& animation, const WrittenTrack& track, std::span<const double> values,
             std::size_t width, Interpolation interpolation)
      : animation_(animation),
        track_(track),
        values_(values),
        count_(std::ssize(track.times_s)),
        is_godot3_(animation.written.file->is_godot3),
        is_discrete_(track.is_discrete()),
        curve_{.width = width, .interpolation = is_discrete_ ? Interpolation::step : interpolation} {
    if (track.type == WrittenTrack::Type::bezier) curve_.interpolation = Interpolation::cubic;
    const bool wraps = track.wraps && count_ > 1 && !waits_always();
    if (wraps && track.type != WrittenTrack::Type::bezier) loop_ = animation.loop;
  }

  Curve make(std::span<const double> saved) {
    const bool repeats = loop_ == Animation::Loop::repeat || (loop_ == Animation::Loop::ping_pong &&
                                                              curve_.interpolation == Interpolation::cubic);
    const std::ptrdiff_t first = repeats && time_s(0) > 0 ? -1 : 0;
    const bool reaches_end = time_s(count_ - 1) > animation_.length_s - same_time_s;
    const std::ptrdiff_t last = repeats && !reaches_end && !is_discrete_ ? count_ : count_ - 1;
    add_key(first, value(first));
    for (std::ptrdiff_t key = first; key < last; ++key) add_span(key);

    const bool is_late = is_godot3_ && track_.type == WrittenTrack::Type::value && count_ > 1 &&
                         animation_.loop == Animation::Loop::none;
    if (time_s(first) > 0 && (waits_always() || is_late)) curve_.before.mode = Extrapolation::Mode::absent;
    if (track_.update == WrittenTrack::Update::capture && saved.size() == curve_.width) capture(saved);
    if (animation_.loop == Animation::Loop::ping_pong) mirror();
    if (curve_.interpolation != Interpolation::cubic) curve_.handles.clear();
    if (std::ranges::all_of(curve_.eases, [](double ease) { return ease == 1; })) curve_.eases.clear();
    return std::move(curve_);
  }

 private:
  using Numbers = std::vector<double>;

  /// Whether it does nothing before its first key, even in a loop.
  [[nodiscard]] bool waits_always() const {
    return is_godot3_ ? track_.update == WrittenTrack::Update::trigger : is_discrete_;
  }

  /// Keys are numbered on past both ends, where they repeat, are mirrored, or are the end key again.
  [[nodiscard]] std::ptrdiff_t lap(std::ptrdiff_t key) const { return (key + 2 * count_) / count_ - 2; }
  [[nodiscard]] std::size_t written(std::ptrdiff_t key) const {
    if (loop_ == Animation::Loop::none) return std::clamp<std::ptrdiff_t>(key, 0, count_ - 1);
    const std::ptrdiff_t within = key - lap(key) * count_;
    return loop_ == Animation::Loop::ping_pong && lap(key) != 0 ? count_ - 1 - within : within;
  }
  [[nodiscard]] double time_s(std::ptrdiff_t key) const {
    const double own_s = track_.times_s[written(key)];
    if (loop_ == Animation::Loop::none || lap(key) == 0) return own_s;
    if (loop_ == Animation::Loop::repeat) return own_s + static_cast<double>(lap(key)) * animation_.length_s;
    return (key < 0 ? 0 : 2 * animation_.length_s) - own_s;
  }
  [[nodiscard]] Numbers value(std::ptrdiff_t key) const {
    const std::span<const double> numbers = values_.subspan(written(key) * curve_.width, curve_.width);
    return {numbers.begin(), numbers.end()};
  }

  /// An angle that blends is moved by whole turns to lie near its neighbour.
  [[nodiscard]] Numbers value_near(std::ptrdiff_t key, const Numbers& near) const {
    constexpr double turn = 2 * std::numbers::pi;
    Numbers numbers = value(key);
    if (track_.is_angle && curve_.width == 1 && curve_.interpolation != Interpolation::step) {
      numbers[0] += turn * std::round((near[0] - numbers[0]) / turn);
    }
    return numbers;
  }

  void add_key(std::ptrdiff_t key, const Numbers& numbers) {
    curve_.times_s.push_back(curve_.times_s.empty() ? time_s(key)
                                                    : std::max(time_s(key), curve_.times_s.back()));
    curve_.values.insert(curve_.values.end(), numbers.begin(), numbers.end());
    curve_.eases.push_back(curve_.interpolation == Interpolation::step ? 1 : track_.eases[written(key)]);
    curve_.handles.resize(curve_.values.size());
  }

  [[nodiscard]] Numbers last_value() const {
    return {curve_.values.end() - static_cast<std::ptrdiff_t>(curve_.width), curve_.values.end()};
  }

  /// From a key that has been added to the next.
  void add_span(std::ptrdiff_t key) {
    const Numbers a = last_value();
    const Numbers b = value_near(key + 1, a);
    const double span_s = time_s(key + 1) - time_s(key);
    if (curve_.interpolation == Interpolation::cubic && span_s > 0) {
      if (track_.type == WrittenTrack::Type::bezier) {
        const double* out = &track_.handles[4 * key + 2];
        const double* in = out + 2;
        curve_.handles.back() = {out[0] / span_s, a[0] + out[1], 1 + in[0] / span_s, b[0] + in[1]};
      } else {
        add_cubic(key, a, b);
      }
    }
    if (curve_.times_s.back() < time_s(key + 1) || span_s <= 0 || last_value() != b) add_key(key + 1, b);
  }

  /// Godot's spline through four keys is a cubic in time, so four of its values give its Bezier points. Where
  /// two keys meet at a loop's seam, it starts or ends on the other one.
  void add_cubic(std::ptrdiff_t key, const Numbers& a, const Numbers& b) {
    const Numbers p = value_near(key - 1, a);
    const Numbers q = value_near(key + 2, b);
    const double span_s = time_s(key + 1) - time_s(key);
    // Godot 3 spaces the four evenly.
    const double tp = is_godot3_ ? -1 : (time_s(key - 1) - time_s(key)) / span_s;
    const double tq = is_godot3_ ? 2 : (time_s(key + 2) - time_s(key)) / span_s;
    const bool starts_on_p = tp * span_s > -same_time_s;
    const bool ends_on_q = (tq - 1) * span_s < same_time_s;
    const Numbers& from = starts_on_p ? p : a;
    const Numbers& to = ends_on_q ? q : b;
    if (from != a) add_key(key, from);
    for (std::size_t i = 0; i < curve_.width; ++i) {
      const auto at = [&](double t) {
        const auto line = [&](double x, double y, double t0, double t1) {
          return x + (y - x) * (t - t0) / (t1 - t0);
        };
        const double middle = line(a[i], b[i], 0, 1);
        const double before = starts_on_p ? p[i] : line(p[i], a[i], tp, 0);
        const double after = ends_on_q ? q[i] : line(b[i], q[i], 1, tq);
        return line(line(before, middle, tp, 1), line(middle, after, 0, tq), 0, 1);
      };
      const double early = at(1.0 / 3);
      const double late = at(2.0 / 3);
      curve_.handles[curve_.handles.size() - curve_.width + i] = {
          .out_value = (-5 * from[i] + 18 * early - 9 * late + 2 * to[i]) / 6,
          .in_value = (2 * from[i] - 9 * early + 18 * late - 5 * to[i]) / 6};
    }
    add_key(key + 1, to);
  }

  void prepend_key(const Numbers& numbers, double ease) {
    for (std::size_t i = curve_.width; i-- > 0;) {
      curve_.handles.insert(curve_.handles.begin(), straight_handles(numbers[i], curve_.values[i]));
    }
    curve_.times_s.insert(curve_.times_s.begin(), 0);
    curve_.values.insert(curve_.values.begin(), numbers.begin(), numbers.end());
    curve_.eases.insert(curve_.eases.begin(), ease);
  }

  /// It goes straight from the saved value to the first key after time 0. A key at 0 lends only its easing.
  void capture(std::span<const double> saved) {
    const auto early = std::ranges::upper_bound(curve_.times_s, 0.0) - curve_.times_s.begin();
    if (early == std::ssize(curve_.times_s)) return;
    const auto drop = [&](auto& list, std::size_t width) {
      list.erase(list.begin(), list.begin() + early * static_cast<std::ptrdiff_t>(width));
    };
    drop(curve_.times_s, 1);
    drop(curve_.eases, 1);
    drop(curve_.values, curve_.width);
    drop(curve_.handles, curve_.width);
    prepend_key({saved.begin(), saved.end()}, track_.times_s[0] == 0 ? track_.eases[0] : 1);
  }

  /// A span from a key to its own mirror image turns round in its middle. This keeps the half within the
  /// clip.
  void halve_span(std::size_t key, bool keeps_first) {
    for (std::size_t at = key * curve_.width; at < (key + 1) * curve_.width; ++at) {
      Handles& handles = curve_.handles[at];
      double& from = curve_.values[at];
      double& to = curve_.values[at + curve_.width];
      const double early = (from + handles.out_value) / 2;
      const double middle = (handles.out_value + handles.in_value) / 2;
      const double late = (handles.in_value + to) / 2;
      handles.out_value = keeps_first ? early : (middle + late) / 2;
      handles.in_value = keeps_first ? (early + middle) / 2 : late;
      (keeps_first ? to : from) = (early + 2 * middle + late) / 4;
    }
    curve_.times_s[keeps_first ? key + 1 : key] = keeps_first ? animation_.length_s : 0;
  }

  void mirror() {
    if (curve_.interpolation == Interpolation::cubic && loop_ == Animation::Loop::ping_pong) {
      if (time_s(0) > 0) halve_span(0, false);
      if (curve_.times_s.back() > animation_.length_s + same_time_s) {
        halve_span(curve_.times_s.size() - 2, true);
      }
    }
    if (curve_.times_s.front() > 0 && !is_discrete_) prepend_key(value(0), 1);
    if (curve_.times_s.back() < animation_.length_s) {
      const Numbers held = last_value();
      for (std::size_t i = 0; i < curve_.width; ++i) {
        curve_.handles[curve_.handles.size() - curve_.width + i] = straight_handles(held[i], held[i]);
      }
      add_key(count_ - 1, held);
      curve_.times_s.back() = animation_.length_s;
    }
    curve_.after = {Extrapolation::Mode::mirror, 1};
  }

  const Animation& animation_;
  const WrittenTrack& track_;
  std::span<const double> values_;
  std::ptrdiff_t count_;
  bool is_godot3_;
  bool is_discrete_;
  Animation::Loop loop_ = Animation::Loop::none;  // as this track's keys see it
  Curve curve_;
};

}  // namespace

Animation read_animation(Loader& loader, const FileSection& written) {
  Animation animation{written, snapped_to_frame(std::max(written.find("length").number(1), 0.001))};
  if (!std::isfinite(animation.length_s)) {
    fail(ErrorCode::malformed, "{}line {}: the length of an animation is not finite",
         written.file == &loader.own() ? "" : path_text(written.file->path) + ": ",
         written.find("length").line());
  }
  const double loop_mode = written.find("loop_mode").number(written.find("loop").flag() ? 1 : 0);
  if (loop_mode != 0) animation.loop = loop_mode == 2 ? Animation::Loop::ping_pong : Animation::Loop::repeat;
  for (Section& group : numbered_groups(*written.section, "tracks/")) {
    const std::string type = group.find("type").string();
    if (!group.find("enabled").flag(true) || type == "method" || type == "audio" || type == "animation") {
      continue;
    }
    const double interp = group.find("interp").number(1);
    WrittenTrack track{.interpolation = interp == 0                  ? Interpolation::step
                                        : interp == 2 || interp == 4 ? Interpolation::cubic
                                                                     : Interpolation::linear,
                       .is_angle = interp > 2,
                       .wraps = group.find("loop_wrap").flag(true)};
    track.written = std::move(group);
    read_path(track);
    const bool is_packed = type == "position_3d" || type == "rotation_3d" || type == "scale_3d";
    if (type != "value" && type != "bezier" && !is_packed) {
      loader.leave_out(type + " tracks", track.node_path);
    } else if (track.written.find("compressed_track")) {
      loader.leave_out("compressed tracks", track.node_path);
    } else if (const std::string_view fault = read_keys(track, type, written.file->is_godot3);
               !fault.empty()) {
      loader.report(*written.file, track.written.find("keys").line(),
                    fmt::format("track {} was left out: {}", track.written.tag, fault));
    } else {
      drop_keys_after(animation.length_s, track);
      if (!track.times_s.empty()) animation.tracks.push_back(std::move(track));
    }
  }
  return animation;
}

Curve curve_of(const Animation& animation, const WrittenTrack& track, std::span<const double> values,
               std::size_t width, std::span<const double> saved) {
  return CurveMaker(animation, track, values, width, track.interpolation).make(saved);
}

Curve key_number_curve(const Animation& animation, const WrittenTrack& track) {
  std::vector<double> numbers(track.times_s.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return CurveMaker(animation, track, numbers, 1, Interpolation::step).make({});
}

}  // namespace riglint::godot
