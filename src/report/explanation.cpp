#include "report/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>
#include <vector>

#include "checks/registry.hpp"
#include "report/text_lines.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

using by_hand::App;
using by_hand::Recipe;

class ExplainPage {
 public:
  explicit ExplainPage(const ExplainOptions& options) : options_(options) {}

  /// The text goes on under its own start.
  void item(std::size_t indent, std::string_view label, std::string_view text) {
    const std::size_t column = indent + label.size();
    out_ += fmt::format("{:{}}{}{}\n", "", indent, label, wrapped(text, column, column, options_.width));
  }

  void heading(std::size_t indent, std::string_view text) {
    if (!out_.empty()) out_ += '\n';
    item(indent, "", text);
  }

  /// One for each line of `text`.
  void paragraphs(std::size_t indent, std::string_view text) {
    std::istringstream lines{std::string(text)};
    std::string line;
    if (std::getline(lines, line)) item(indent, "", line);
    while (std::getline(lines, line)) heading(indent, line);
  }

  void section(std::string_view title, std::string_view text) {
    heading(0, title);
    paragraphs(2, text);
  }

  void recipe(const Recipe& recipe, std::string_view kinds) {
    const std::string title = fmt::format("By hand: {}", recipe.title);
    heading(0, title);
    out_ += std::string(std::min(title.size(), options_.width), '-') + '\n';
    if (!kinds.empty()) item(2, "Kinds: ", kinds);
    paragraphs(2, recipe.about);
    if (!recipe.shortcut.empty()) heading(2, recipe.shortcut);
    for (const App& app : by_hand::apps) {
      if (shows(recipe, app)) steps(recipe, app);
    }
    if (recipe.needs_rebake) {
      heading(2, "Afterwards");
      paragraphs(4, by_hand::rebake.last_words);
    }
  }

  [[nodiscard]] bool shows(const Recipe& recipe) const {
    return std::ranges::any_of(by_hand::apps, [&](const App& app) { return shows(recipe, app); });
  }

  /// What to know before following any of these.
  void introduce(std::span<const Recipe* const> recipes) {
    std::vector<std::string> shown;
    std::vector<std::string> not_run;
    for (const App& app : by_hand::apps) {
      if (std::ranges::none_of(recipes, [&](const Recipe* each) { return shows(*each, app); })) continue;
      shown.emplace_back(app.id);
      if (!app.was_run) not_run.emplace_back(app.title);
    }
    heading(2, "In the steps, NODE is the bone or object that the finding names as its cause.");
    if (shown.size() > 1) item(2, "", fmt::format("For one program alone, add --in {}.", join(shown, "|")));
    if (!not_run.empty()) {
      item(2, "", fmt::format("The steps for {} were not run, so a menu may differ.", listed(not_run)));
    }
  }

  /// They can be pasted into riglint.toml, so a meaning that wraps stays a comment.
  void limits(const Check& check) {
    heading(0, "Limits, with their defaults");
    item(2, "", "Set them in riglint.toml. A share is a fraction of the whole: 0.02 is 2%.");
    heading(2, fmt::format("[checks.{}]", check.id));
    for (const Limit& limit : check.limits) {
      std::string label = fmt::format("{} = {}", limit.name, limit.default_value);
      constexpr std::size_t label_width = 24;
      constexpr std::size_t column = 2 + label_width + 2;
      std::istringstream lines(wrapped(meaning_of(check, limit), column, column, options_.width));
      for (std::string line; std::getline(lines >> std::ws, line);) {
        out_ += fmt::format("  {:<{}}# {}\n", std::exchange(label, ""), label_width, line);
      }
    }
  }

  [[nodiscard]] const std::string& text() const { return out_; }

 private:
  [[nodiscard]] std::string meaning_of(const Check& check, const Limit& limit) const {
    std::string text;
    for (const Origin& origin : options_.origins) {
      for (const DefaultLimit& own : origin.default_limits) {
        if (own.check == check.id && own.limit == limit.name) {
          text += fmt::format("({}: {}) ", origin.runtime, own.value);
        }
      }
    }
    return text.append(limit.meaning);
  }

  [[nodiscard]] bool shows(const Recipe& recipe, const App& app) const {
    return (options_.app == nullptr || options_.app == &app) && !(recipe.steps.*app.text).empty();
  }

  void steps(const Recipe& recipe, const App& app) {
    heading(2, fmt::format("In {}", app.title));
    if (recipe.needs_rebake) paragraphs(4, by_hand::rebake.notes.*app.text);
    paragraphs(4, recipe.notes.*app.text);
    int number = 0;
    for (const std::string& step : by_hand::steps_of(recipe, app)) {
      item(3, fmt::format("{:>2}. ", ++number), step);
    }
    // A script keeps its own indents and lines, since both languages read them.
    const std::string_view script = by_hand::rebake.scripts.*app.text;
    if (recipe.needs_rebake && !script.empty()) {
      out_ += fmt::format("\n# The script for {}\n{}# End of the script\n", app.title, script);
    }
  }

  const ExplainOptions& options_;
  std::string out_;
};

}  // namespace

std::string check_list_text(const ExplainOptions& options) {
  ExplainPage page(options);
  const CheckGroup* group = nullptr;
  for (const Check* check : all_checks()) {
    if (check->group != group) page.heading(0, check->group->heading);
    group = check->group;
    page.item(2, fmt::format("{:<21}", check->id), check->summary);
  }
  page.heading(0, "`riglint explain ID` gives the steps to mend it, its rules and its limits.");
  page.item(0, "",
            "`riglint explain rebake` says how to keep a squash when its scale moves to another bone.");
  return page.text();
}

std::string explanation_text(const Check& check, std::string_view kind, const ExplainOptions& options) {
  ExplainPage page(options);
  page.item(0, fmt::format("{}: ", check.id), check.summary);
  if (options.app == nullptr) page.section("Why it matters", check.why);
  page.section("How to fix it", check.fix);

  std::vector<const Recipe*> recipes = by_hand::recipes_for(check, kind);
  std::erase_if(recipes, [&](const Recipe* recipe) { return !page.shows(*recipe); });
  const std::string_view subject = kind.empty() ? check.id : kind;
  if (!recipes.empty()) {
    page.introduce(recipes);
  } else if (options.app != nullptr) {
    page.heading(2, fmt::format("There are no steps for this in {}.", options.app->title));
  }
  for (const Recipe* recipe : recipes) page.recipe(*recipe, by_hand::kinds_answered(*recipe, check));
  if (options.app != nullptr) {
    page.heading(0, fmt::format("`riglint explain {}` has the rest, with the rules and limits.", subject));
    return page.text();
  }

  page.section("What it measures", check.what);
  page.heading(0, "Kinds of finding");
  for (const FindingKind& each : check.kinds) page.item(2, fmt::format("{:<19}", each.name), each.meaning);
  page.limits(check);
  // A terminal shows the end of a long page.
  if (!recipes.empty()) {
    page.heading(0, fmt::format("The steps to fix it are above. `riglint explain {} --in PROGRAM` shows one "
                                "program's alone.",
                                subject));
  }
  return page.text();
}

std::string rebake_text(const ExplainOptions& options) {
  ExplainPage page(options);
  page.item(0, "rebake: ", "Key the joints below a node to where its scale had put them.");
  page.introduce(std::array{&by_hand::rebake_alone});
  page.recipe(by_hand::rebake_alone, "");
  return page.text();
}

}  // namespace riglint
