// What the HTML report draws, as plain data. Places are whole numbers, which keeps a page small.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checks/check.hpp"
#include "math/affine.hpp"
#include "math/triangulate.hpp"
#include "measure/curves.hpp"

namespace riglint {

/// Places on stage are whole steps of 1/4000 of the rig's height. The stage's x is to the right, y is up and
/// z is towards the viewer, whatever the rig's own axes.
using StagePoint = std::array<std::int32_t, 3>;

/// Seen from the front (x, y), the side (z, y) and the top (x, -z).
constexpr std::size_t stage_views = 3;
using ViewPoint = std::array<std::int32_t, 2>;
using ViewOutline = std::vector<std::vector<ViewPoint>>;
using Outlines = std::array<ViewOutline, stage_views>;

/// A contact, on a frame where it should hold.
struct Gap {
  std::string name;
  StagePoint at;
  StagePoint home;  // where it should be
  double offset = 0;
  double limit = 0;
};

/// The two axes of a node that are farthest from square on its finding's worst frame.
struct SkewedAxes {
  std::array<int, 2> which;
  std::array<Vec3, 2> directions;  // on stage
  double angle_deg = 90;
};

/// How far a point of a finding's part is from its place in the second pose.
struct Shift {
  StagePoint at;
  StagePoint in_second_pose;
  double size = 0;  // a length if the finding's value is one, else a share of the height
};

/// What one finding points at, on one frame.
struct Mark {
  std::optional<StagePoint> node;
  std::optional<StagePoint> pivot;  // of its cause
  std::optional<SkewedAxes> axes;
  Outlines part;  // what follows the node
  /// The pose that the finding measures the file's against, if its kind has one.
  std::optional<Outlines> second_pose;
  Outlines second_part;        // `part`, in that pose; in a diff, in the old version
  std::optional<Shift> shift;  // the largest
  double reading = 0;          // see `MarkedFinding::gauge_label`
};

/// A finding that a recording follows.
struct MarkedFinding {
  std::string fingerprint;
  std::string second_pose_label;      // empty where it has none
  std::string gauge_label;            // what its marks read; empty where its number belongs to no one frame
  std::size_t measured_index = 0;     // the frame on which they read the finding's value
  std::optional<std::int32_t> floor;  // that its figure stands on
  bool is_limited_throughout = true;  // see `Gauge`
};

/// An image file that a browser can show.
struct SpriteImage {
  std::string_view media_type;
  std::string bytes;
};

/// A cell of an image, by its four corners; or triangles, with or without an image.
struct DrawnSprite {
  std::string path;  // empty for a flat colour
  bool is_old_version = false;
  std::shared_ptr<const SpriteImage> image;
  std::vector<Vec2> in_image;  // each point's place: in pixels of `path`, and then in shares of `image`
  std::vector<Triangle> triangles;
  Vec3f tint{1.0F};
};

struct PlacedSprite {
  std::uint32_t sprite = 0;  // into `Recording::sprites`
  double opacity = 1;
  std::vector<StagePoint> points;
};

/// One frame.
struct Picture {
  std::size_t index = 0;
  Outlines played;
  std::optional<Outlines> ghost;  // at rest scale, where that differs; in a diff, the old version
  std::vector<StagePoint> joints;
  std::vector<Gap> gaps;    // worst first
  std::vector<Mark> marks;  // as `Recording::marked`
  Outlines colliders;
  std::vector<PlacedSprite> sprites;        // back to front
  std::vector<PlacedSprite> ghost_sprites;  // in a diff
};

/// A clip's curves at some of its frames: all of them, unless it is long.
struct Plots {
  std::vector<std::size_t> indices;
  Curves curves;
};

/// Keeps the ends, the frames in `wanted`, and the peaks of every curve.
Plots thinned_plots(const Curves& curves, std::size_t frames, std::span<const std::size_t> wanted = {});

/// One clip, or the rest pose, in one skin or scene.
struct Recording {
  std::optional<std::size_t> clip_index;
  std::string variant;
  /// For each of the stage's views that the rig has, its place in `view_names`.
  std::vector<std::size_t> area_views;
  Plots plots;
  std::map<std::string_view, std::vector<LimitLine>> limit_lines;  // by curve
  std::vector<int> joint_parents;                                  // -1 for none
  std::vector<MarkedFinding> marked;
  bool has_every_plot = true;         // else it lacks those that need silhouettes
  std::vector<Picture> pictures;      // in order; a long clip has only some, and one past the budget has none
  std::optional<std::int32_t> floor;  // its level on stage; none for a figure that stands on nothing
  bool is_scene = false;
  std::vector<DrawnSprite> sprites;
  bool has_more_than_sprites = false;  // the outlines hold meshes too
  std::string why_no_sprites;          // where the rig has some that were left out
};

/// How many numbers they hold, which is what the report's size follows.
std::size_t weight_of(const Picture& picture);
std::size_t weight_of(const Plots& plots);
std::size_t weight_of(const Recording& recording);

/// What the HTML report draws of one file.
struct Playback {
  std::vector<Recording> recordings;
  std::string failure;  // why the file could not be played a second time
};

/// What the page of a diff draws of one file. A recording plays the new version, with the old as its ghost,
/// its one gap is the farthest move, and its one mark, if any, is on the part that moves farthest.
struct DiffPlayback {
  /// By place in `RigDifference::clips`; the rest pose comes after them all.
  std::map<std::size_t, Recording> recordings;
};

/// The one curve of a diff's recordings.
constexpr std::string_view displacement_curve = "displacement";

}  // namespace riglint
