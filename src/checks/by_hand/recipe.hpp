// A recipe is one edit, step by step, in each program in which its fault can arise. It is written once, and
// names the findings that it answers, so that `explain` shows it with each of their checks.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checks/check.hpp"

namespace riglint::by_hand {

/// A text for each program, or none. In steps, a line that starts with "- " opens the next one.
struct InEachProgram {
  std::string_view blender;
  std::string_view maya;
  std::string_view spine;
  std::string_view godot;
  std::string_view unity;
};

struct App {
  std::string_view id;  // as `explain --in` takes it
  std::string_view title;
  std::string_view InEachProgram::*text;
  bool was_run = false;  // tests follow steps in the real program
};

inline constexpr auto apps = std::to_array<App>({
    {"blender", "Blender", &InEachProgram::blender, true},
    {"maya", "Maya", &InEachProgram::maya},
    {"spine", "Spine", &InEachProgram::spine},
    {"godot", "Godot", &InEachProgram::godot, true},
    {"unity", "Unity", &InEachProgram::unity},
});

struct Answered {
  std::string_view check;
  std::string_view kinds;  // with ", " between
};

struct Recipe {
  std::string_view title;
  std::array<Answered, 2> answers;
  std::string_view about;     // when to use it, and the idea; a paragraph to a line
  std::string_view shortcut;  // where riglint does the job itself
  bool needs_rebake = false;  // so its steps go between those of `Rebake`
  InEachProgram notes;        // to read before the steps
  InEachProgram steps;
};

/// What goes round an edit that would take the squash from the joints below it.
struct Rebake {
  InEachProgram notes;
  InEachProgram before;
  InEachProgram after;
  InEachProgram scripts;
  std::string_view last_words;  // for every program
};

extern const Rebake rebake;
/// The rebake, round no edit in particular.
extern const Recipe rebake_alone;

// One file for each.
std::span<const Recipe> shear_recipes();
std::span<const Recipe> contact_recipes();
std::span<const Recipe> key_recipes();
std::span<const Recipe> engine_recipes();
std::span<const Recipe> skin_recipes();

/// The kinds of this check's findings that the recipe answers, as `Answered::kinds`. Empty for none.
std::string_view kinds_answered(const Recipe& recipe, const Check& check);

/// Those that answer a kind of finding, or any of the check's where `kind` is empty.
std::vector<const Recipe*> recipes_for(const Check& check, std::string_view kind);

/// Each on one line, with those of the rebake. None where the recipe is not for that program.
std::vector<std::string> steps_of(const Recipe& recipe, const App& app);

}  // namespace riglint::by_hand
