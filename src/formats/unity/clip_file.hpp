// A clip as its file has it: curves on paths, which mean nothing until an Animator plays them. Unity's keys
// hold slopes and weights, and become Bezier segments.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/unity/project.hpp"
#include "rig/clip.hpp"

namespace riglint::unity {

/// The lists of a clip that key transforms.
struct CurveList {
  std::string_view key;
  Property property;
  std::size_t width;
};
constexpr std::array<CurveList, 4> curve_lists{{{"m_RotationCurves", Property::rotation, 4},
                                                {"m_EulerCurves", Property::euler_deg, 3},
                                                {"m_PositionCurves", Property::translation, 3},
                                                {"m_ScaleCurves", Property::scale, 3}}};
constexpr std::array<std::string_view, 4> axis_names{"x", "y", "z", "w"};

/// One axis of a key.
struct Key {
  static constexpr double hermite_weight = 1.0 / 3;

  double time_s = 0;
  double value = 0;
  double in_slope = 0;  // per second; an infinite one holds the earlier key
  double out_slope = 0;
  double in_weight = hermite_weight;  // that too, where `weightedMode` leaves it out
  double out_weight = hermite_weight;
};

/// One axis of a curve's `m_Curve`, or with no name, the only one. Times are moved onto frames that they miss
/// only by rounding.
std::vector<Key> read_keys(const Yaml& keys, std::string_view axis, double fps);

struct StoredCurve {
  std::string path;
  int line = 0;
  Property property = Property::parameter;
  /// One for all of a transform's axes, or one for each where they step at different keys.
  std::vector<Curve> curves;
  EulerOrder order = EulerOrder::zxy;
  int class_id = 0;  // with `attribute`, what a parameter is
  std::string attribute;
  std::vector<Reference> sprites;  // of `m_Sprite`, whose curve counts through them
};

struct StoredClip {
  std::string name;
  std::uint32_t index = 0;  // among its file's clips
  int line = 0;
  double fps = 60;
  double length_s = 0;
  bool asks_for_loop = false;
  bool leaves_wrap_to_player = false;
  std::vector<StoredCurve> curves;
  std::vector<std::string> unsimulated;
};

/// A clip's frame rate, from its fields.
double sample_rate_of(const Yaml& clip);

/// Fails where the file has no such clip.
const StoredClip& read_clip(const Files& files, const Path& path, FileId id);

}  // namespace riglint::unity
