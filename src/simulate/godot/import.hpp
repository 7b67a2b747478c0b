// Godot's importer turns a model's nodes and clips into others, and the game plays those. Here the same is
// done to a rig, step by step, so that a check can leave steps out and see what each one costs.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "rig/import_settings.hpp"
#include "simulate/player.hpp"
#include "simulate/timeline.hpp"

namespace riglint {

/// What the importer changes at any rate, and with the optimiser off.
enum class ImportQuirk : std::uint8_t {
  rest_pose,       // it is taken from a matrix, which loses shear, zeros and which axis is mirrored
  dropped_tracks,  // by the settings
  loop_blend,      // in a loop, a track that ends early goes back to its first key
  tangents,        // a glTF rotation loses them
  trimming,        // a glTF node is trimmed only to the earliest key seen so far
  extrapolation,   // an FBX curve holds its first and last key, where the file has it go on
};

struct ImportSteps {
  std::set<ImportQuirk> quirks;
  bool optimises = false;  // where the settings say so
  /// Where given, keys are read at these frames, so that resampling loses nothing on them.
  const Timeline* exact_on = nullptr;
};

/// Those of the clip's file; with no clip, of the rig's. Null where no importer comes before the game.
const ImportSettings* import_settings_for(const Rig& rig, const Clip* clip);

/// The quirks that may change this clip, or the rest pose. Most clips have none.
std::set<ImportQuirk> quirks_in(const Rig& rig, const Clip* clip);

/// The part of the file's time that the imported clip plays.
TimeSpan imported_span(const Clip& clip, const ImportSettings& settings);

/// Plays a clip, or the rest pose, as it is after import. The rig must have `import_settings_for` it.
class ImportedPlayer {
 public:
  ImportedPlayer(const Rig& rig, const Clip* clip, const ImportSteps& steps, PoseRules rules = {});
  /// With every step.
  ImportedPlayer(const Rig& rig, const Clip* clip, PoseRules rules = {});

  /// Its poses are of the file's nodes, at the file's times, whatever is trimmed.
  [[nodiscard]] const Player& player() const { return player_; }

 private:
  std::shared_ptr<const Rig> imported_;
  Player player_;
};

/// Godot puts a node back at rest when a clip has any track for it, and else leaves it as the last clip did.
class ImportedTracks {
 public:
  explicit ImportedTracks(const Rig& rig);
  /// The nodes that a clip with import settings has a track for, once it is imported.
  [[nodiscard]] std::set<NodeId> nodes_of(const Clip& clip) const;

 private:
  const Rig& rig_;
  std::vector<std::set<NodeId>> in_every_clip_;  // by document
};

}  // namespace riglint
