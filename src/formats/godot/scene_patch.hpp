// Changes to the files of a scene, written as the editor of each file's own Godot would write them. Only the
// values that change are replaced, so that a diff shows the repair and nothing else.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "formats/editor.hpp"
#include "formats/godot/animation.hpp"
#include "formats/text_patch.hpp"

namespace riglint::godot {

class ScenePatch {
 public:
  explicit ScenePatch(const Files& files) : files_(files) {}

  /// A number, a vector or a `Transform3D`, by the count of its numbers.
  void set_property(const FileSection& node, std::string_view key, std::span<const double> numbers);

  /// `changed` has the keys of `track`, or the first of them, with other numbers or handles.
  void set_keys(const Animation& animation, const WrittenTrack& track, const WrittenTrack& changed);
  void replace_track(const Animation& animation, const WrittenTrack& old, const WrittenTrack& track);
  void add_track(const Animation& animation, const WrittenTrack& track);
  /// Only the last, since tracks are numbered with no gaps.
  void remove_track(const Animation& animation, const WrittenTrack& track);
  /// To a RESET that is added to the library whose `_data` this is.
  void add_reset_track(const FileValue& library_map, const WrittenTrack& track);

  [[nodiscard]] std::vector<EditedFile> finish();

 private:
  struct NewTracks {
    FileSection animation;
    std::vector<WrittenTrack> added;
    const WrittenTrack* removed = nullptr;
  };
  struct NewReset {
    FileValue library_map;
    std::vector<WrittenTrack> tracks;
  };

  TextPatch& patch_of(const ResourceFile& file);
  void set_numbers(const ResourceFile& file, const Value& value, std::span<const double> numbers);
  void write_tracks(const NewTracks& tracks);
  void write_reset(const NewReset& reset, std::size_t number);

  const Files& files_;
  std::map<Path, TextPatch> patches_;
  std::map<const Section*, NewTracks> new_tracks_;
  std::map<std::pair<Path, std::size_t>, NewReset> new_resets_;  // by where the library is
};

}  // namespace riglint::godot
