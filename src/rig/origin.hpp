// Formats differ in ways that a check must know of, such as who poses the rig in the game. The reader states
// each such fact here, so that nothing which measures or judges has to ask for the format.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace riglint {

/// The program in which a rig is mended. A native rig's is a text editor.
enum class Program : std::uint8_t {
  unknown,
  blender,
  maya,
  max,
  motion_builder,
  spine,
  godot,
  unity,
  text_editor
};

/// A default that replaces a check's own.
struct DefaultLimit {
  std::string_view check;
  std::string_view limit;
  double value;
};

/// Where a rig came from. What its views point to must last as long as the program.
struct Origin {
  std::string_view format;                 // as reports give it; empty for a file that is no rig format
  Program program = Program::text_editor;  // the words of a remedy go by it
  /// "Spine", where a runtime of that name poses the rig, alike in every engine.
  std::string_view runtime;
  /// Unreal's importer rebuilds each local transform from the world ones, and so keeps joints in place.
  bool is_imported_in_world_space = false;
  /// It is an export from a program that writes FBX too, so that may be offered as a remedy.
  bool could_be_fbx = false;
  /// The static transforms of a file with clips are those of whichever frame was on screen at export.
  bool rest_pose_is_a_frame = false;
  std::span<const DefaultLimit> default_limits;
  /// The format itself divides a vertex's weights by their sum, so they need not add up to 1.
  bool weights_are_relative = false;
  /// "godot" or "unity", for that engine's own scene: no importer comes between it and the game.
  std::string_view engine;
  /// Where its format has an editor that cannot take this file: why not, as a clause for the user.
  std::string_view why_read_only;
};

}  // namespace riglint
