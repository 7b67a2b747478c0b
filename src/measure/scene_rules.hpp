// Godot's scenes and Unity's are judged by the same rules. Where their games differ, the difference is a
// number or a word in this table, which was tuned on public games.
#pragma once

#include <span>
#include <string_view>

#include "rig/rig.hpp"

namespace riglint {

/// Texts to look for in a clip's name, which is read as lower-case words with a space before each. So " air"
/// starts a word, and "jump" may be anywhere.
using NameHints = std::span<const std::string_view>;

struct SceneRules {
  /// A figure stands on its collider if its feet are this near the bottom, as a share of its height.
  double standing_share;
  /// At rest the feet may be anywhere between their own level and that bottom. Else the feet are the floor.
  bool floor_is_a_band;
  /// A part that lies wholly below the collider, such as a gauge, is left out of the figure.
  bool drops_parts_below;
  /// In 2D, a drawn shadow marks a view from above.
  bool shadow_means_top_down;
  /// In 2D, a gap must be this long as well: a pixel.
  double least_gap_2d;
  /// Position keys that raise the feet by this share of the height have made them hop.
  double hop_share;
  /// One limb's scale must move the feet by this share of the height. Less is lost in its stride.
  double limb_share;
  /// A scaled collider keeps its kind of shape, and its body falls or is pushed up to suit. Else the engine
  /// does not support that scale, and it is a fault in itself.
  bool resizes_colliders;
  /// A value that no RESET keys is saved as it was at the editor's playhead.
  bool saves_playhead;

  /// The first of these that fits a clip says whether it plays on the ground.
  NameHints landing;
  NameHints airborne;
  NameHints grounded;
  std::span<const std::string_view> grounded_names;  // whole names
  bool others_are_grounded;                          // else only loops are
};

/// Null for a rig that is no engine's scene.
const SceneRules* scene_rules(const Rig& rig);

/// Whether the game plays a clip while its figure is on the ground, as far as its name tells.
bool plays_on_the_ground(const SceneRules& rules, const Clip& clip);

/// Whether its name says that it is the last that its figure plays.
bool is_named_a_death(const Clip& clip);

}  // namespace riglint
