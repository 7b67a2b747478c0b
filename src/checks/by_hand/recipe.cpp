#include "checks/by_hand/recipe.hpp"

#include <fmt/format.h>

#include <sstream>

namespace riglint::by_hand {

std::string_view kinds_answered(const Recipe& recipe, const Check& check) {
  for (const Answered& answered : recipe.answers) {
    if (answered.check == check.id) return answered.kinds;
  }
  return {};
}

std::vector<const Recipe*> recipes_for(const Check& check, std::string_view kind) {
  std::vector<const Recipe*> found;
  for (const auto recipes :
       {shear_recipes(), contact_recipes(), key_recipes(), engine_recipes(), skin_recipes()}) {
    for (const Recipe& recipe : recipes) {
      const std::string_view kinds = kinds_answered(recipe, check);
      const bool has_kind = fmt::format(" {},", kinds).find(fmt::format(" {},", kind)) != std::string::npos;
      if (kind.empty() ? !kinds.empty() : has_kind) found.push_back(&recipe);
    }
  }
  return found;
}

std::vector<std::string> steps_of(const Recipe& recipe, const App& app) {
  std::string text(recipe.steps.*app.text);
  if (recipe.needs_rebake && !text.empty()) {
    text = fmt::format("{}{}{}", rebake.before.*app.text, text, rebake.after.*app.text);
  }
  std::vector<std::string> steps;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (steps.empty() || line.starts_with("- ")) {
      steps.push_back(line.substr(2));
    } else {
      steps.back() += ' ' + line;
    }
  }
  return steps;
}

}  // namespace riglint::by_hand
