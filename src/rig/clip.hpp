// A clip is curves over time, on nodes and parameters. Whatever it leaves unkeyed is at rest.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/curve.hpp"
#include "rig/node.hpp"

namespace riglint {

/// What a track keys: a field of a node's `Transform` or `Pivots`, or parameters.
enum class Property : std::uint8_t {
  translation,
  rotation,  // x, y, z, w
  euler_deg,
  scale,
  skew_deg,
  inherit,  // the number of an `Inherit`
  rotation_offset,
  rotation_pivot,
  scaling_offset,
  scaling_pivot,
  pre_rotation_deg,
  post_rotation_deg,
  parameter,  // as many parameters, from the target on, as the curve is wide
};

struct TimeSpan {
  double start_s = 0;
  double end_s = 0;
};

/// Keys that replace the rest value.
struct Track {
  Property property = Property::translation;
  std::uint32_t target = 0;           // a NodeId or a ParameterId
  std::uint32_t first_component = 0;  // of a node's property; the curve's width says how many
  Curve curve;
  int line = 0;  // in its clip's file, if that is text that people edit
  /// In a glTF clip: from the first to the last key of this node, and of those that are keyed before it.
  std::optional<TimeSpan> keyed_so_far;
};

/// Tracks blended over what lies below. A layer keys either all of a node's property or none of it, in tracks
/// that stand together.
struct Layer {
  enum class Blend : std::uint8_t { add, mix, replace };
  Blend blend = Blend::add;
  Curve weight = constant_curve({1});  // clamped to 0..1
  bool multiplies_scale = true;        // else scales blend as plain numbers
  bool composes_rotation = true;       // else Euler angles blend as plain numbers
  std::vector<Track> tracks;
};

/// From this time on, each `Part::layer` is painted in another place.
struct DrawOrder {
  double time_s = 0;
  std::vector<std::uint32_t> place_by_layer;
};

/// What the game does with a value that a clip leaves unkeyed, though another clip of its owner keys it.
enum class Unkeyed : std::uint8_t {
  unknown,  // the file does not say, so it goes by the engine
  rest,
  left_over,  // it stays as the last clip left it
  reset,      // it is at rest where the node has a reset value, and else zero
};

/// All of a clip but its tracks.
struct ClipHeader {
  std::string name;  // `finish_rig` names an unnamed clip "#INDEX"
  Place place;
  double start_s = 0;
  double end_s = 0;
  double fps = 30;             // the authored rate
  std::optional<bool> loops;   // where the file or the configuration says
  bool float32_times = false;  // a time is rounded to 32 bits before it is compared with the keys
  /// The file states no range: the clip runs from time 0 to its last key, and a loop starts again at once.
  bool ends_on_last_key = false;
  /// For how many of its own frames each drawing is held, from the start on: 2 for a clip shot on twos.
  int step = 1;
  std::vector<DrawOrder> draw_orders;  // by time
  std::string written_name;            // in its own file, where the rig had that name already; else empty
  NodeId owner = no_id;                // its player, or the top of its instance; none for the rig itself
  Unkeyed unkeyed = Unkeyed::unknown;
  /// For a mix, which has no keys of its own: the two clips that it is made of.
  std::optional<std::array<std::size_t, 2>> mixed_from;

  [[nodiscard]] const std::string& name_in_file() const { return written_name.empty() ? name : written_name; }
};

struct Clip : ClipHeader {
  std::vector<Track> tracks;
  std::vector<Layer> layers;
};

/// Calls `visit` with the clip's own list of tracks, and with each layer's.
template <typename AnyClip, typename Visit>
void for_each_track_list(AnyClip& clip, Visit visit) {
  visit(clip.tracks);
  for (auto& layer : clip.layers) visit(layer.tracks);
}

/// In lower case: "walk", "cycle" and "ik" for "WalkCycle_IK2".
std::vector<std::string> words_in_name(std::string_view name);

/// Whether the file, the configuration or its name says that a clip repeats.
bool is_known_loop(const Clip& clip);

/// When its first key comes, or its start if that is later.
double first_key_s(const Clip& clip);

/// Frames of the artist's timeline, both ends included.
struct FrameRange {
  int first = 0;
  int last = 0;
  bool operator==(const FrameRange&) const = default;
};

}  // namespace riglint
