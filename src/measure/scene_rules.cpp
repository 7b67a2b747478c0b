#include "measure/scene_rules.hpp"

#include <algorithm>
#include <string>

namespace riglint {
namespace {

constexpr std::string_view godot_landing[] = {" land", " floor", " ground"};
constexpr std::string_view godot_airborne[] = {"jump", "fall",   "wall",  "dash",  " air",
                                               " fly", "swim",   "climb", " hit",  "hurt",
                                               " die", " dying", " dead", "death", "spawn"};
constexpr std::string_view godot_grounded[] = {"idle", "stand", "walk", " run", " mov", "crouch", " duck"};
constexpr std::string_view godot_grounded_names[] = {" squash", " squish"};

constexpr SceneRules godot_scene_rules{.standing_share = 0.1,
                                       .floor_is_a_band = false,
                                       .drops_parts_below = true,
                                       .shadow_means_top_down = true,
                                       .least_gap_2d = 1,
                                       .hop_share = 0.01,
                                       .limb_share = 0.05,
                                       .resizes_colliders = false,
                                       .saves_playhead = true,
                                       .landing = godot_landing,
                                       .airborne = godot_airborne,
                                       .grounded = godot_grounded,
                                       .grounded_names = godot_grounded_names,
                                       .others_are_grounded = false};

constexpr std::string_view unity_landing[] = {"land"};
constexpr std::string_view unity_airborne[] = {"jump",  "fall",    " air",     "midair", "inair",
                                               "onair", "takeoff", "take off", "launch"};

constexpr SceneRules unity_scene_rules{.standing_share = 0.15,
                                       .floor_is_a_band = true,
                                       .drops_parts_below = false,
                                       .shadow_means_top_down = false,
                                       .least_gap_2d = 0,
                                       .hop_share = 0.05,
                                       .limb_share = 0.04,
                                       .resizes_colliders = true,
                                       .saves_playhead = false,
                                       .landing = unity_landing,
                                       .airborne = unity_airborne,
                                       .others_are_grounded = true};

/// Less its player's path and its library, which say nothing of the clip.
std::string spaced_words(const Clip& clip) {
  std::string text;
  for (const std::string& word : words_in_name(clip.name.substr(clip.name.find_last_of(":/") + 1))) {
    text.append(" ").append(word);
  }
  return text;
}

bool has_any_hint(std::string_view words, NameHints hints) {
  return std::ranges::any_of(
      hints, [&](std::string_view hint) { return words.find(hint) != std::string_view::npos; });
}

}  // namespace

const SceneRules* scene_rules(const Rig& rig) {
  if (!rig.is_engine_scene()) return nullptr;
  return rig.origin().engine == "godot" ? &godot_scene_rules : &unity_scene_rules;
}

bool plays_on_the_ground(const SceneRules& rules, const Clip& clip) {
  const std::string words = spaced_words(clip);
  if (has_any_hint(words, rules.landing)) return true;
  if (has_any_hint(words, rules.airborne)) return false;
  return rules.others_are_grounded || is_known_loop(clip) || has_any_hint(words, rules.grounded) ||
         std::ranges::count(rules.grounded_names, words) > 0;
}

bool is_named_a_death(const Clip& clip) {
  constexpr std::string_view deaths[] = {" die",    " dying",  " dead",  "death",     " kill",
                                         "destroy", "despawn", " explo", "disappear", "vanish"};
  return has_any_hint(spaced_words(clip), deaths);
}

}  // namespace riglint
