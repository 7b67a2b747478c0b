// Godot does not play a model file. It plays what its importer makes of it, by the settings in the file's
// `.import`. The defaults here are Godot's.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "rig/clip.hpp"

namespace riglint {

/// What the optimiser counts as no change.
struct OptimiserLimits {
  double velocity_share = 0.01;
  double angular_share = 0.01;
  double precision = 0.001;
};

struct ImportSettings {
  /// Numbered as in the file.
  enum class Tracks : std::uint8_t { where_present, in_every_clip, dropped };
  enum class Stored : std::uint8_t { nowhere, unreadably, in_file };

  std::string path;  // of the `.import`, whether or not it is there
  Stored stored = Stored::nowhere;
  Place place;          // of the rate, where the settings are `in_file`
  int player_line = 0;  // of its settings, such as the optimiser's, or of the map that would hold them
  std::string player = "AnimationPlayer";  // the node that holds the clips, and so their settings
  bool is_fbx = false;

  bool imports_clips = true;
  double fps = 30;
  bool trims = false;  // a clip starts at its first key, and not at time 0
  bool removes_still_tracks = true;
  bool allows_helper_nodes = false;
  bool reads_name_suffixes = true;
  double root_scale = 1;  // by which positions are multiplied before the optimiser sees them
  bool optimises = true;
  OptimiserLimits limits;
  /// Position, rotation and scale.
  std::array<Tracks, 3> tracks{Tracks::in_every_clip, Tracks::in_every_clip, Tracks::in_every_clip};
  std::map<std::string, bool> loops;  // by Godot's name for a clip, where the settings say

  /// `property` is a translation, a rotation of either kind, or a scale.
  [[nodiscard]] Tracks tracks_of(Property property) const {
    return tracks[property == Property::translation ? 0 : property == Property::scale ? 2 : 1];
  }
};

}  // namespace riglint
