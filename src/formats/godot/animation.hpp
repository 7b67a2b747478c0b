// An Animation as it is written, and its keys as riglint's curves. Godot finds a key's neighbours as it
// plays, across a loop's seam too. Here they are found once, and each span becomes a plain or a Bezier
// segment.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/godot/resources.hpp"
#include "math/curve.hpp"

namespace riglint::godot {

/// Files state no rate.
constexpr double frames_per_second = 60;

struct WrittenTrack {
  enum class Type : std::uint8_t { value, bezier, packed };  // the last is a 3D track's flat array
  enum class Update : std::uint8_t { continuous, discrete, trigger, capture };  // the last two in Godot 3

  Section written;  // its properties, less `tracks/N/`; the tag is N
  Type type = Type::value;
  std::string node_path;
  std::string bone;
  std::string property;   // a 3D track's is "position", "quaternion" or "scale"
  std::string component;  // "x", or empty for the whole
  Interpolation interpolation = Interpolation::linear;
  bool is_angle = false;  // it turns the short way
  bool wraps = true;
  Update update = Update::continuous;

  /// Of the keys within the clip's length.
  std::vector<double> times_s;
  std::vector<double> eases;
  std::vector<Value> values;  // of a value track
  /// `width` to a key, where all are numbers, vectors or flags of one size.
  std::vector<double> numbers;
  std::size_t width = 0;
  std::vector<double> handles;  // of a Bezier track, four to a key: in and then out, as time and value

  [[nodiscard]] bool is_discrete() const { return update == Update::discrete || update == Update::trigger; }
  [[nodiscard]] int line() const { return written.find("path").line(); }
};

struct Animation {
  enum class Loop : std::uint8_t { none, repeat, ping_pong };

  FileSection written;
  double length_s = 1;
  Loop loop = Loop::none;
  std::vector<WrittenTrack> tracks;  // those that are enabled, and set a value

  /// A ping-pong is played there and back, which closes its loop.
  [[nodiscard]] double played_s() const { return loop == Loop::ping_pong ? 2 * length_s : length_s; }
};

/// A damaged track is reported, and left out.
Animation read_animation(Loader& loader, const FileSection& written);

/// With the track's times and manner, and these `values`: `width` to a key. `saved` is the node's own value,
/// from which Godot 3 starts a capture.
Curve curve_of(const Animation& animation, const WrittenTrack& track, std::span<const double> values,
               std::size_t width, std::span<const double> saved = {});

/// For values that cannot blend: gives the number of the key that holds.
Curve key_number_curve(const Animation& animation, const WrittenTrack& track);

}  // namespace riglint::godot
